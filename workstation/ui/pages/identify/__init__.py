"""The Identify page: the verdict, the candidates and the evidence."""
