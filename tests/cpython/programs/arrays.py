"""Holds NumPy's values, and writes down what each should be shown as."""

import signal

import numpy
from samples import derived, namesake, report, seeded, text

TIME_UNITS = "Y M W D h m s ms us ns ps fs as 5m".split()


def random_array(rng, dtype):
    shape = [rng.randrange(1, 4) for _ in range(rng.randrange(4))] if rng.random() < 0.9 else [2, 0]
    dtype, count = numpy.dtype(dtype), int(numpy.prod(shape))
    if dtype.kind in "mM":
        flat = numpy.array(
            [rng.randrange(-(10**4), 10**4) ** rng.randrange(4) for _ in range(count)]
        )
    elif dtype.kind in "bOSU":
        flat = numpy.array(
            [text(rng, "a'\0" if dtype.kind == "S" else "é😀'") for _ in range(count)]
        )
        flat = flat == "" if dtype.kind == "b" else flat
    else:
        flat = numpy.frombuffer(rng.randbytes(count * dtype.itemsize), dtype)
    array = flat.astype(dtype).reshape(shape)
    return rng.choice((array, array.T, array[::-2] if shape else array))


def arrays(rng):
    dtypes = "? i1 i2 i4 i8 u1 u4 u8 f2 f4 f8 c8 c16 >i2 >f4 >c16 O S3 U3 >U2 m8[s] >M8[D]".split()
    dtypes += [f"M8[{unit}]" for unit in TIME_UNITS]
    days = numpy.array(["1900-02-28", "2000-02-28", "2024-02-28", "2100-02-28", "NaT"], "M8[D]")
    return [
        *(numpy.broadcast_to(1.5, (2, 3)), numpy.arange(3).view(derived(numpy.ndarray))),
        *(numpy.empty(2, object), numpy.array([0.1, 1e-45, 3.4028235e38, 16777216, 1e-4], "f4")),
        *(days[:, None] + numpy.arange(3), numpy.arange(0, 2**16, 61, "u2").view("f2")),
        *(random_array(rng, dtype) for dtype in dtypes for _ in range(6)),
        *(
            numpy.int8(-3),
            numpy.uint64(2**63),
            numpy.float32(0.1),
            numpy.float64(1e22),
            numpy.True_,
        ),
        *(numpy.dtype(name) for name in ("int32", "bool", "<U5")),
    ]


def elements(array):
    """As `tolist`, but floats have NumPy's own digits, and dates its own text."""
    if isinstance(array, numpy.ndarray):
        return [elements(each) for each in array] if array.ndim else elements(array[()])
    if isinstance(array, numpy.timedelta64):
        return int(array.astype("i8"))
    if isinstance(array, numpy.complexfloating):
        return complex(elements(array.real), elements(array.imag))
    if isinstance(array, numpy.floating):
        return float(numpy.format_float_scientific(array))
    if isinstance(array, numpy.datetime64):
        return str(array)
    return array.item() if isinstance(array, numpy.generic) else array


def shown(value):
    if isinstance(value, numpy.bool_):
        return f"np.{value}_"
    if isinstance(value, numpy.generic):
        return f"np.{value.dtype}({elements(value)})"
    if not isinstance(value, numpy.ndarray):
        return repr(value)
    name = "array" if type(value) is numpy.ndarray else type(value).__name__
    listed = elements(value) if value.size else []
    return f"{name}({listed!r}, shape={value.shape}, dtype={value.dtype})"


held, others = seeded([arrays]), [namesake(numpy.ndarray), numpy.ma.array([1])]
grid, row = numpy.arange(12.0).reshape(3, 4).T, numpy.array([5, -6], "i2")
narrow, boxed = numpy.array([0.1], "f4"), numpy.array([{"a": 1}, None])
huge, records = numpy.broadcast_to(1, (10**9, 10**9)), numpy.zeros(2, "i4,f4")
PATHS = """
    grid[3,1] grid.shape grid.shape[1] grid.ndim grid.size grid.dtype row[-1] narrow[0]
    boxed[0]["a"] boxed[1]
""".split()
answers = {path.replace(",", ", "): repr(elements(eval(path))) for path in PATHS}
report([arrays], shown, others, answers)
signal.raise_signal(signal.SIGTRAP)
