"""Who may open the database: passphrases, the keyring, the lock, accounts and roles."""
