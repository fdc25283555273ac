def price(count):
    return count * 3


class Empty(LookupError):
    pass
