"""A look into the Linux desktop's keyring that shows no prompt. `keyring` would unlock or create it first."""

from contextlib import closing

BUS_NAME = "org.freedesktop.secrets"
TIMEOUT_S = 2.0


def holds_unlocked(service: str, username: str) -> bool:
    """False too if the keyring is locked, absent or not running. Reads no secret, and raises bus errors."""
    import secretstorage
    from jeepney.bus_messages import message_bus

    with closing(secretstorage.dbus_init()) as bus:
        (is_running,) = bus.send_and_get_reply(message_bus.NameHasOwner(BUS_NAME), timeout=TIMEOUT_S).body
        if not is_running:  # any call would start it
            return False
        try:
            collection = secretstorage.Collection(bus)
        except secretstorage.ItemNotFoundException:
            return False
        if collection.is_locked():  # some keyrings prompt even for a search
            return False
        return any(collection.search_items({"service": service, "username": username}))
