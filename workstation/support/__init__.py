"""What every layer may use, and that knows nothing of hands: files, processes, progress and settings."""
