/* The headers of whichever CPython is on the include path, and words for how versions differ. */
#ifndef VMGLASS_CPYTHON_INTERNALS_H
#define VMGLASS_CPYTHON_INTERNALS_H

#define Py_BUILD_CORE 1
#include <Python.h>

#if PY_MAJOR_VERSION != 3 || PY_MINOR_VERSION < 11
#error "CPYTHON_INCLUDE must name the headers of CPython 3.11 or later"
#endif

#include <internal/pycore_code.h>
#include <internal/pycore_dict.h>
#include <internal/pycore_frame.h>
#include <internal/pycore_interp.h>
#include <internal/pycore_long.h>
#include <internal/pycore_moduleobject.h>
#include <internal/pycore_object.h>
#include <internal/pycore_runtime.h>
#if PY_MINOR_VERSION >= 13
#include <internal/pycore_optimizer.h>
#include <internal/pycore_setobject.h>
#endif
#if PY_MINOR_VERSION >= 14
#include <internal/pycore_interpframe.h>
#endif
#include <opcode.h>
#include <structmember.h>

/* FROM(13, new, old) is `new` in 3.13 and later. */
#define FROM(minor, new, old) FROM_##minor(new, old)
#if PY_MINOR_VERSION >= 12
#define FROM_12(new, old) new
#else
#define FROM_12(new, old) old
#endif
#if PY_MINOR_VERSION >= 13
#define FROM_13(new, old) new
#else
#define FROM_13(new, old) old
#endif
#if PY_MINOR_VERSION >= 14
#define FROM_14(new, old) new
#else
#define FROM_14(new, old) old
#endif
#if PY_MINOR_VERSION >= 15
#define FROM_15(new, old) new
#else
#define FROM_15(new, old) old
#endif

#ifdef Py_GIL_DISABLED
#define IF_FREE_THREADED(free_threaded, with_gil) free_threaded
#else
#define IF_FREE_THREADED(free_threaded, with_gil) with_gil
#endif

/* "3.14", or "3.14t" */
#define CPY_SERIES_NAME "3." Py_STRINGIFY(PY_MINOR_VERSION) IF_FREE_THREADED("t", "")

#endif
