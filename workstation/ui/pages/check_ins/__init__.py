"""The Check-ins page: who came, who has not, and admitting or refusing somebody."""
