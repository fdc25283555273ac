/* The library's values, as their own __repr__ methods write them. */
#ifndef VMGLASS_CPYTHON_REPR_LIBRARY_H
#define VMGLASS_CPYTHON_REPR_LIBRARY_H

#include "library.h"
#include "repr.h"

#pragma GCC visibility push(hidden)

/* Fills a style's `facts` from the __repr__ in it; false if that is not what it was taken for. */
typedef bool cpy_preparer(vmg_reader *r, cpy_style *style);

/* repr_library.c. It is valid until the next value is written. */
const cpy_style *cpy_style_of(cpy_printer *p, vmg_word object);

/* repr_collections.c */
cpy_styled_writer cpy_write_deque, cpy_write_ordered_dict, cpy_write_default_dict;
/* repr_counters.c */
cpy_styled_writer cpy_write_counter;
/* repr_records.c */
cpy_preparer cpy_prepare_named_tuple, cpy_prepare_dataclass;
cpy_styled_writer cpy_write_named_tuple, cpy_write_struct_sequence, cpy_write_dataclass;
/* A dataclass without its name and brackets. */
void cpy_write_fields(cpy_printer *p, vmg_word object, const cpy_style *style);
/* repr_enums.c */
cpy_preparer cpy_prepare_enum;
cpy_styled_writer cpy_write_enum, cpy_write_enum_class;
/* repr_exceptions.c */
cpy_styled_writer cpy_write_exception_group, cpy_write_import_error;
/* repr_dates.c */
cpy_styled_writer cpy_write_date, cpy_write_time, cpy_write_datetime, cpy_write_timedelta,
    cpy_write_timezone, cpy_write_zone_info;
/* repr_decimals.c */
cpy_styled_writer cpy_write_decimal;
/* repr_paths.c */
cpy_preparer cpy_prepare_path;
cpy_styled_writer cpy_write_path;
/* repr_loops.c */
cpy_styled_writer cpy_write_event_loop;
/* repr_arrays.c */
cpy_styled_writer cpy_write_array, cpy_write_dtype, cpy_write_array_scalar;
cpy_writer cpy_write_array_part;
/* repr_elements.c */
void cpy_write_element(cpy_printer *p, const cpy_dtype *type, vmg_word address);
void cpy_write_time_unit(cpy_printer *p, const cpy_dtype *type);

#pragma GCC visibility pop

#endif
