"""The Enroll page: who is at the desk, their consent and their samples."""
