"""Who may open the database: passphrases, the keyring and the lock."""
