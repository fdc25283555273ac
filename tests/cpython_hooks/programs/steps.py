"""Recursion, an exception and a generator, for stopping in."""


def factorial(n):
    return n * factorial(n - 1) if n > 1 else 1


def dive(n):
    return dive(n - 1) if n else 1 // n


def catcher():
    try:
        dive(2)
    except ZeroDivisionError:
        return factorial(1)


def squares(count):
    for number in range(count):
        yield number * number


def total(count):
    result = 1000
    for square in squares(count):
        result += square + 1
    return result


def closures(first, second):
    def inner(third):
        return lambda: first + second + third

    return inner(3)


class Shop:
    def price(self):
        return 1


def main():
    factorial(5)
    catcher()
    total(3)
    closures(1, 2)
    Shop().price()


main()
print("done")
