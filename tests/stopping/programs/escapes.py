"""Each case raises in a thread of its own, whose end tells whether anything caught it."""

import json
import threading


class Mine(ValueError):
    pass


KINDS = (KeyError, Mine)


def throw():
    raise Mine(threading.current_thread().name)


class Lazy:
    def __getattr__(self, name):
        raise AttributeError(name)


def plainly():
    throw()


def past_other_clauses():
    try:
        throw()
    except (KeyError, json.JSONDecodeError):
        pass
    except OSError as error:
        print(error)


def past_cleanups():
    with threading.Lock():
        try:
            throw()
        finally:
            len("")


def raised_again():
    try:
        throw()
    except Exception:
        len("")
        raise


def raised_again_perhaps():
    try:
        throw()
    except Mine as error:
        if error.args:
            raise


def through_c():
    sorted([1, 2], key=lambda _: throw())


def by_a_base_class():
    try:
        past_cleanups()
    except ValueError:
        pass


def by_a_named_tuple():
    try:
        past_other_clauses()
    except KINDS:
        pass


def by_an_outer_try():
    try:
        try:
            throw()
        except KeyError:
            pass
    except:  # noqa: E722
        pass


def by_c():
    hasattr(Lazy(), "absent")
    list(iter(lambda: next(iter(())), None))


threading.excepthook = lambda ended: print(f"escaped from {ended.thread.name}", flush=True)
CASES = [plainly, past_other_clauses, past_cleanups, raised_again, raised_again_perhaps, through_c]
for case in [*CASES, by_a_base_class, by_a_named_tuple, by_an_outer_try, by_c]:
    thread = threading.Thread(target=case, name=case.__name__)
    thread.start()
    thread.join()
