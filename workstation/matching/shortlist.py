from workstation.detection.geometry import Array


def index_code(maps: Array) -> bytes:
    return bytes(256)
