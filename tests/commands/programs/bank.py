import os


def withdraw(account, amount):
    left = account["balance"] - amount
    if left < 0:
        os.abort()
    account["balance"] = left


def settle(account, bills):
    for payee, amount in bills.items():
        withdraw(account, amount)
    return account["balance"]


settle({"balance": 100}, {"rent": 80, "power": 35})
