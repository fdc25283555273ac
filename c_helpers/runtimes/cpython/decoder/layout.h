/* What the descriptor tells the decoder. Only the descriptor expands the C names on the right.
 * Binaries and cores keep these positions: only ever append.
 *
 * FROM(13, new, old) is a name or number that changed in 3.13. SINCE(13, FIELD), BEFORE(13, FIELD),
 * FREE_THREADED(FIELD) and WITH_GIL(FIELD) are entries that are 0 in the other builds. */
#ifndef VMGLASS_CPYTHON_LAYOUT_H
#define VMGLASS_CPYTHON_LAYOUT_H

/* A FIELD's constant is its offset above this many bits that hold its size. */
#define CPY_SIZE_BITS 8

#define CPY_SINGLETONS FROM(12, static_objects, global_objects).singletons
#define CPY_TYPE_STATE FROM(13, managed_static_type_state, static_builtin_state)

/* clang-format off */
#define CPY_LAYOUT(FIELD, OFFSET, NUMBER, ADDRESS) \
    NUMBER(VERSION_TEXT, running_version) \
    ADDRESS(RUNTIME, _PyRuntime) \
    ADDRESS(EVAL_FUNCTION, _PyEval_EvalFrameDefault) \
    FIELD(RUNTIME_INTERPRETERS, _PyRuntimeState, interpreters.head) \
    FIELD(RUNTIME_MAIN, _PyRuntimeState, interpreters.main) \
    BEFORE(12, FIELD)(RUNTIME_GIL_HOLDER, _PyRuntimeState, gilstate.tstate_current) \
    OFFSET(RUNTIME_ZERO, _PyRuntimeState, CPY_SINGLETONS.small_ints[_PY_NSMALLNEGINTS]) \
    OFFSET(RUNTIME_EMPTY_STR, _PyRuntimeState, CPY_SINGLETONS.strings.literals.FROM(12, _py_empty, _empty)) \
    OFFSET(RUNTIME_ASCII, _PyRuntimeState, CPY_SINGLETONS.strings.ascii) \
    OFFSET(RUNTIME_EMPTY_BYTES, _PyRuntimeState, CPY_SINGLETONS.bytes_empty) \
    OFFSET(RUNTIME_EMPTY_TUPLE, _PyRuntimeState, CPY_SINGLETONS.tuple_empty) \
    NUMBER(SMALL_INT_STRIDE, sizeof(PyLongObject)) \
    NUMBER(ASCII_STRIDE, sizeof(_PyRuntime.CPY_SINGLETONS.strings.ascii[0])) \
    FIELD(INTERPRETER_NEXT, PyInterpreterState, next) \
    FIELD(INTERPRETER_ID, PyInterpreterState, id) \
    FIELD(INTERPRETER_THREADS, PyInterpreterState, threads.head) \
    FIELD(INTERPRETER_MODULES, PyInterpreterState, FROM(12, imports.modules, modules)) \
    FIELD(INTERPRETER_COLLECTING, PyInterpreterState, gc.collecting) \
    NUMBER(INTERPRETER_GENERATIONS, /* 3.14's releases name them in two ways */ \
           FROM(14, offsetof(PyInterpreterState, gc.permanent_generation) - \
                        CPY_GENERATIONS * sizeof(struct gc_generation), \
                offsetof(PyInterpreterState, gc.generations))) \
    OFFSET(INTERPRETER_FROZEN, PyInterpreterState, gc.permanent_generation) \
    NUMBER(GENERATION_STRIDE, sizeof(struct gc_generation)) \
    WITH_GIL(FIELD)(GC_NEXT, PyGC_Head, _gc_next) \
    WITH_GIL(NUMBER)(GC_HEAD_SIZE, sizeof(PyGC_Head)) \
    FIELD(THREAD_NEXT, PyThreadState, next) \
    FIELD(THREAD_PREVIOUS, PyThreadState, prev) \
    FIELD(THREAD_INTERPRETER, PyThreadState, interp) \
    BEFORE(13, FIELD)(THREAD_CFRAME, PyThreadState, cframe) \
    FIELD(THREAD_HANDLE, PyThreadState, thread_id) \
    FIELD(THREAD_ID, PyThreadState, native_thread_id) \
    FIELD(THREAD_ATTACHMENTS, PyThreadState, gilstate_counter) \
    FIELD(THREAD_CHUNK, PyThreadState, datastack_chunk) \
    FIELD(THREAD_TOP, PyThreadState, datastack_top) \
    BEFORE(13, OFFSET)(THREAD_ROOT_CFRAME, PyThreadState, root_cframe) \
    BEFORE(13, FIELD)(CFRAME_FRAME, _PyCFrame, current_frame) \
    BEFORE(13, FIELD)(CFRAME_PREVIOUS, _PyCFrame, previous) \
    FIELD(CHUNK_PREVIOUS, _PyStackChunk, previous) \
    FIELD(CHUNK_SIZE, _PyStackChunk, size) \
    FIELD(CHUNK_TOP, _PyStackChunk, top) \
    OFFSET(CHUNK_DATA, _PyStackChunk, data) \
    FIELD(FRAME_FUNCTION, _PyInterpreterFrame, FROM(12, f_funcobj, f_func)) \
    FIELD(FRAME_GLOBALS, _PyInterpreterFrame, f_globals) \
    FIELD(FRAME_NAMESPACE, _PyInterpreterFrame, f_locals) \
    FIELD(FRAME_CODE, _PyInterpreterFrame, FROM(13, f_executable, f_code)) \
    FIELD(FRAME_PREVIOUS, _PyInterpreterFrame, previous) \
    FIELD(FRAME_INSTRUCTION, _PyInterpreterFrame, FROM(13, instr_ptr, prev_instr)) \
    BEFORE(14, FIELD)(FRAME_STACK_TOP, _PyInterpreterFrame, stacktop) \
    BEFORE(12, FIELD)(FRAME_IS_ENTRY, _PyInterpreterFrame, is_entry) \
    FIELD(FRAME_OWNER, _PyInterpreterFrame, owner) \
    OFFSET(FRAME_SLOTS, _PyInterpreterFrame, localsplus) \
    FIELD(CODE_CONSTANTS, PyCodeObject, co_consts) \
    FIELD(CODE_FLAGS, PyCodeObject, co_flags) \
    FIELD(CODE_ARGUMENTS, PyCodeObject, co_argcount) \
    FIELD(CODE_KEYWORD_ARGUMENTS, PyCodeObject, co_kwonlyargcount) \
    FIELD(CODE_STACK_SIZE, PyCodeObject, co_stacksize) \
    FIELD(CODE_FIRST_LINE, PyCodeObject, co_firstlineno) \
    FIELD(CODE_VARIABLES, PyCodeObject, co_nlocalsplus) \
    FIELD(CODE_VARIABLE_NAMES, PyCodeObject, co_localsplusnames) \
    FIELD(CODE_VARIABLE_KINDS, PyCodeObject, co_localspluskinds) \
    FIELD(CODE_FILE, PyCodeObject, co_filename) \
    FIELD(CODE_NAME, PyCodeObject, co_name) \
    FIELD(CODE_QUALIFIED_NAME, PyCodeObject, co_qualname) \
    FIELD(CODE_LINES, PyCodeObject, co_linetable) \
    FIELD(CODE_PROLOGUE, PyCodeObject, _co_firsttraceable) \
    OFFSET(CODE_BYTECODE, PyCodeObject, co_code_adaptive) \
    BEFORE(12, FIELD)(GENERATOR_CODE, PyGenObject, gi_code) \
    FIELD(GENERATOR_NAME, PyGenObject, gi_qualname) \
    FIELD(GENERATOR_STATE, PyGenObject, gi_frame_state) \
    OFFSET(GENERATOR_FRAME, PyGenObject, gi_iframe) \
    FIELD(OBJECT_REFERENCES, PyObject, \
          IF_FREE_THREADED(ob_ref_local, FROM(14, ob_refcnt_full, ob_refcnt))) \
    FIELD(OBJECT_TYPE, PyObject, ob_type) \
    FIELD(OBJECT_SIZE, PyVarObject, ob_size) \
    FIELD(TYPE_NAME, PyTypeObject, tp_name) \
    FIELD(TYPE_BASIC_SIZE, PyTypeObject, tp_basicsize) \
    FIELD(TYPE_ITEM_SIZE, PyTypeObject, tp_itemsize) \
    FIELD(TYPE_REPR, PyTypeObject, tp_repr) \
    FIELD(TYPE_FLAGS, PyTypeObject, tp_flags) \
    FIELD(TYPE_MEMBERS, PyTypeObject, tp_members) \
    FIELD(TYPE_BASE, PyTypeObject, tp_base) \
    FIELD(TYPE_DICT, PyTypeObject, tp_dict) \
    FIELD(TYPE_DICT_OFFSET, PyTypeObject, tp_dictoffset) \
    FIELD(TYPE_QUALIFIED_NAME, PyHeapTypeObject, ht_qualname) \
    FIELD(TYPE_SHARED_KEYS, PyHeapTypeObject, ht_cached_keys) \
    FIELD(MEMBER_NAME, PyMemberDef, name) \
    FIELD(MEMBER_TYPE, PyMemberDef, type) \
    FIELD(MEMBER_OFFSET, PyMemberDef, offset) \
    NUMBER(MEMBER_STRIDE, sizeof(PyMemberDef)) \
    FIELD(INT_DIGIT, PyLongObject, FROM(12, long_value.ob_digit, ob_digit)[0]) \
    NUMBER(INT_DIGIT_BITS, PyLong_SHIFT) \
    FIELD(FLOAT_VALUE, PyFloatObject, ob_fval) \
    FIELD(COMPLEX_REAL, PyComplexObject, cval.real) \
    FIELD(COMPLEX_IMAGINARY, PyComplexObject, cval.imag) \
    FIELD(STR_LENGTH, PyASCIIObject, length) \
    OFFSET(STR_STATE, PyASCIIObject, state) \
    FIELD(STR_DATA, PyUnicodeObject, data.any) \
    NUMBER(STR_ASCII_SIZE, sizeof(PyASCIIObject)) \
    NUMBER(STR_COMPACT_SIZE, sizeof(PyCompactUnicodeObject)) \
    OFFSET(BYTES_DATA, PyBytesObject, ob_sval) \
    FIELD(BYTEARRAY_DATA, PyByteArrayObject, ob_start) \
    OFFSET(TUPLE_ITEMS, PyTupleObject, ob_item) \
    FIELD(LIST_ITEMS, PyListObject, ob_item) \
    FIELD(LIST_CAPACITY, PyListObject, allocated) \
    FIELD(DICT_USED, PyDictObject, ma_used) \
    FIELD(DICT_KEYS, PyDictObject, ma_keys) \
    FIELD(DICT_VALUES, PyDictObject, ma_values) \
    FIELD(KEYS_INDEX_BITS, PyDictKeysObject, dk_log2_index_bytes) \
    FIELD(KEYS_KIND, PyDictKeysObject, dk_kind) \
    FIELD(KEYS_ENTRIES, PyDictKeysObject, dk_nentries) \
    OFFSET(KEYS_INDEX, PyDictKeysObject, dk_indices) \
    FIELD(SET_USED, PySetObject, used) \
    FIELD(SET_MASK, PySetObject, mask) \
    FIELD(SET_TABLE, PySetObject, table) \
    FIELD(CELL_CONTENTS, PyCellObject, ob_ref) \
    FIELD(FUNCTION_CODE, PyFunctionObject, func_code) \
    FIELD(FUNCTION_CLOSURE, PyFunctionObject, func_closure) \
    FIELD(FUNCTION_NAME, PyFunctionObject, func_qualname) \
    FIELD(METHOD_FUNCTION, PyMethodObject, im_func) \
    FIELD(METHOD_SELF, PyMethodObject, im_self) \
    FIELD(BUILTIN_DEFINITION, PyCFunctionObject, m_ml) \
    FIELD(BUILTIN_SELF, PyCFunctionObject, m_self) \
    FIELD(DEFINITION_NAME, PyMethodDef, ml_name) \
    FIELD(MODULE_DICT, PyModuleObject, md_dict) \
    FIELD(EXCEPTION_ARGUMENTS, PyBaseExceptionObject, args) \
    OFFSET(SLICE_BOUNDS, PySliceObject, start) \
    ADDRESS(NONE, _Py_NoneStruct) \
    ADDRESS(TRUE, _Py_TrueStruct) \
    ADDRESS(FALSE, _Py_FalseStruct) \
    ADDRESS(ELLIPSIS, _Py_EllipsisObject) \
    ADDRESS(NOT_IMPLEMENTED, _Py_NotImplementedStruct) \
    ADDRESS(SET_DUMMY_POINTER, _PySet_Dummy) \
    ADDRESS(EXCEPTION_POINTER, PyExc_BaseException) /* for older decoders */ \
    ADDRESS(TYPE, PyType_Type) \
    ADDRESS(INT, PyLong_Type) \
    ADDRESS(FLOAT, PyFloat_Type) \
    ADDRESS(COMPLEX, PyComplex_Type) \
    ADDRESS(STR, PyUnicode_Type) \
    ADDRESS(BYTES, PyBytes_Type) \
    ADDRESS(BYTEARRAY, PyByteArray_Type) \
    ADDRESS(TUPLE, PyTuple_Type) \
    ADDRESS(LIST, PyList_Type) \
    ADDRESS(DICT, PyDict_Type) \
    ADDRESS(SET, PySet_Type) \
    ADDRESS(FROZENSET, PyFrozenSet_Type) \
    ADDRESS(RANGE, PyRange_Type) \
    ADDRESS(SLICE, PySlice_Type) \
    ADDRESS(CELL, PyCell_Type) \
    ADDRESS(CODE, PyCode_Type) \
    ADDRESS(FUNCTION, PyFunction_Type) \
    ADDRESS(METHOD, PyMethod_Type) \
    ADDRESS(BUILTIN, PyCFunction_Type) \
    ADDRESS(MODULE, PyModule_Type) \
    ADDRESS(GENERATOR, PyGen_Type) \
    ADDRESS(COROUTINE, PyCoro_Type) \
    ADDRESS(ASYNC_GENERATOR, PyAsyncGen_Type) \
    FIELD(THREAD_HANDLERS, PyThreadState, exc_info) \
    OFFSET(GENERATOR_HANDLERS, PyGenObject, gi_exc_state) \
    BEFORE(12, OFFSET)(INTERPRETER_FIRST_THREAD, PyInterpreterState, _initial_thread) \
    ADDRESS(FRAME_OBJECT, PyFrame_Type) \
    OFFSET(FRAME_OBJECT_FRAME, PyFrameObject, _f_frame_data) \
    ADDRESS(VERSION_NUMBER, Py_Version) \
    NUMBER(RUNTIME_SIZE, sizeof(_PyRuntimeState)) \
    NUMBER(HEAP_TYPE_SIZE, sizeof(PyHeapTypeObject)) \
    FIELD(CODE_NAMES, PyCodeObject, co_names) \
    FIELD(FRAME_BUILTINS, _PyInterpreterFrame, f_builtins) \
    FIELD(TYPE_ORDER, PyTypeObject, tp_mro) \
    FIELD(TYPE_BASES, PyTypeObject, tp_bases) \
    FIELD(TYPE_GET_ATTRIBUTE, PyTypeObject, tp_getattro) \
    FIELD(TYPE_GETTER, PyTypeObject, tp_descr_get) \
    FIELD(TYPE_SETTER, PyTypeObject, tp_descr_set) \
    FIELD(TYPE_SHORT_NAME, PyHeapTypeObject, ht_name) \
    FIELD(STR_HASH, PyASCIIObject, hash) \
    FIELD(DESCRIPTOR_OWNER, PyDescrObject, d_type) \
    FIELD(DESCRIPTOR_NAME, PyDescrObject, d_name) \
    FIELD(DESCRIPTOR_MEMBER, PyMemberDescrObject, d_member) \
    FIELD(MEMBER_FLAGS, PyMemberDef, flags) \
    FIELD(FUNCTION_SHORT_NAME, PyFunctionObject, func_name) \
    FIELD(FUNCTION_DEFAULTS, PyFunctionObject, func_defaults) \
    FIELD(FUNCTION_KEYWORD_DEFAULTS, PyFunctionObject, func_kwdefaults) \
    FIELD(GENERATOR_SHORT_NAME, PyGenObject, gi_name) \
    FIELD(EXCEPTION_TRACEBACK, PyBaseExceptionObject, traceback) \
    FIELD(EXCEPTION_CONTEXT, PyBaseExceptionObject, context) \
    FIELD(EXCEPTION_CAUSE, PyBaseExceptionObject, cause) \
    NUMBER(OBJECT_HEAD_SIZE, sizeof(PyObject)) \
    ADDRESS(MEMBER_DESCRIPTOR, PyMemberDescr_Type) \
    ADDRESS(GETSET_DESCRIPTOR, PyGetSetDescr_Type) \
    NUMBER(RELEASE, PY_VERSION_HEX) \
    NUMBER(STATE_CREATED, FRAME_CREATED) \
    NUMBER(STATE_EXECUTING, FRAME_EXECUTING) \
    SINCE(13, NUMBER)(STATE_DELEGATING, FRAME_SUSPENDED_YIELD_FROM - FRAME_CREATED) \
    NUMBER(AWAITED_DEPTH, FROM(15, 2, 1)) /* from the top of the value stack */ \
    NUMBER(SMALL_INTS, _PY_NSMALLPOSINTS) \
    NUMBER(OP_APPEND_TO_VARIABLE, BINARY_OP_INPLACE_ADD_UNICODE) \
    NUMBER(OPERATOR_CACHE, INLINE_CACHE_ENTRIES_BINARY_OP) \
    NUMBER(OP_MAKE_CELL, MAKE_CELL) \
    NUMBER(OP_EXTENDED_ARG, EXTENDED_ARG) \
    NUMBER(OP_OTHER_EXTENDED_ARG, FROM(12, EXTENDED_ARG, EXTENDED_ARG_QUICK)) \
    NUMBER(OP_RESUME, RESUME) \
    NUMBER(OP_OTHER_RESUME, FROM(12, INSTRUMENTED_RESUME, RESUME_QUICK)) \
    SINCE(12, NUMBER)(OWNED_BY_C, FROM(14, FRAME_OWNED_BY_INTERPRETER, FRAME_OWNED_BY_CSTACK)) \
    SINCE(12, NUMBER)(IS_HIDDEN, CO_FAST_HIDDEN) \
    SINCE(12, FIELD)(CODE_FRAME_WORDS, PyCodeObject, co_framesize) \
    SINCE(12, FIELD)(INTERPRETER_GIL, PyInterpreterState, ceval.gil) \
    SINCE(12, FIELD)(GIL_LOCKED, struct _gil_runtime_state, locked) \
    SINCE(12, FIELD)(GIL_HOLDER, struct _gil_runtime_state, last_holder) \
    SINCE(12, FIELD)(INT_TAG, PyLongObject, long_value.lv_tag) \
    SINCE(12, NUMBER)(KEEPS_DICT_IN_INTERPRETER, _Py_TPFLAGS_STATIC_BUILTIN) \
    SINCE(12, FIELD)(TYPE_STATE_NUMBER, PyTypeObject, tp_subclasses) \
    SINCE(12, OFFSET)(INTERPRETER_TYPES, PyInterpreterState, \
                      types.FROM(13, builtins.initialized, builtins)) \
    SINCE(13, OFFSET)(INTERPRETER_EXTENSION_TYPES, PyInterpreterState, \
                      types.for_extensions.initialized) \
    SINCE(12, NUMBER)(TYPE_STATE_STRIDE, sizeof(CPY_TYPE_STATE)) \
    SINCE(12, FIELD)(TYPE_STATE_TYPE, CPY_TYPE_STATE, type) \
    SINCE(12, FIELD)(TYPE_STATE_DICT, CPY_TYPE_STATE, tp_dict) \
    NUMBER(MANAGED_DICT_BEFORE, FROM(13, -MANAGED_DICT_OFFSET, 3 * sizeof(void *))) \
    BEFORE(12, NUMBER)(MANAGED_VALUES_BEFORE, 4 * sizeof(void *)) \
    SINCE(13, NUMBER)(HAS_INLINE_VALUES, Py_TPFLAGS_INLINE_VALUES) \
    SINCE(13, FIELD)(VALUES_CAPACITY, PyDictValues, capacity) \
    SINCE(13, FIELD)(VALUES_USED, PyDictValues, size) \
    SINCE(13, FIELD)(VALUES_ARE_VALID, PyDictValues, valid) \
    OFFSET(VALUES_FIRST, PyDictValues, values) \
    NUMBER(STR_KIND_BIT, IF_FREE_THREADED(FROM(14, 8, 2), 2)) /* of its state */ \
    SINCE(13, FIELD)(THREAD_FRAME, PyThreadState, current_frame) \
    SINCE(13, FIELD)(THREAD_STATE, PyThreadState, state) \
    SINCE(13, NUMBER)(ATTACHED, _Py_THREAD_ATTACHED) \
    SINCE(15, FIELD)(THREAD_BASE_FRAME, PyThreadState, base_frame) \
    SINCE(14, FIELD)(FRAME_STACK_POINTER, _PyInterpreterFrame, stackpointer) \
    SINCE(14, NUMBER)(BORROWED_TAG, Py_TAG_REFCNT) \
    SINCE(14, NUMBER)(INTEGER_TAG, Py_INT_TAG) \
    SINCE(14, NUMBER)(REFERENCES_FLAG_BITS, 16) /* at the top of ob_refcnt_full */ \
    SINCE(15, ADDRESS)(FROZENDICT, PyFrozenDict_Type) \
    NUMBER(THREAD_SIZE, sizeof(PyThreadState)) \
    FREE_THREADED(ADDRESS)(FREE_THREADED, _Py_DecRefShared) /* which no other build has */ \
    FREE_THREADED(FIELD)(OBJECT_SHARED_REFERENCES, PyObject, ob_ref_shared) \
    FREE_THREADED(NUMBER)(SHARED_REFERENCES_SHIFT, _Py_REF_SHARED_SHIFT) \
    FREE_THREADED(FIELD)(OBJECT_GC_BITS, PyObject, ob_gc_bits) \
    FREE_THREADED(NUMBER)(IS_TRACKED, _PyGC_BITS_TRACKED) \
    FREE_THREADED(FIELD)(GIL_ENABLED, struct _gil_runtime_state, enabled) \
    SINCE(14, FREE_THREADED(FIELD))(CODE_COPIES, PyCodeObject, co_tlbc) \
    SINCE(14, FREE_THREADED(FIELD))(FRAME_COPY, _PyInterpreterFrame, tlbc_index) \
    SINCE(14, FREE_THREADED(FIELD))(COPIES_COUNT, _PyCodeArray, size) \
    SINCE(14, FREE_THREADED(OFFSET))(COPIES_FIRST, _PyCodeArray, entries) \
    FREE_THREADED(FIELD)(RUNTIME_DEBUGS_MEMORY, _PyRuntimeState, allocators.is_debug_enabled) \
    FREE_THREADED(OFFSET)(THREAD_HEAPS, _PyThreadStateImpl, mimalloc.heaps) \
    FREE_THREADED(FIELD)(THREAD_HAS_HEAPS, _PyThreadStateImpl, mimalloc.initialized) \
    FREE_THREADED(FIELD)(THREAD_POOL, _PyThreadStateImpl, mimalloc.tld.segments.abandoned) \
    FREE_THREADED(NUMBER)(HEAP_STRIDE, sizeof(mi_heap_t)) \
    FREE_THREADED(NUMBER)(GC_HEAP, _Py_MIMALLOC_HEAP_GC) \
    FREE_THREADED(NUMBER)(GC_HEAP_WITH_PREFIX, _Py_MIMALLOC_HEAP_GC_PRE) \
    FREE_THREADED(FIELD)(HEAP_TAG, mi_heap_t, tag) \
    FREE_THREADED(FIELD)(HEAP_FIRST_PAGE, mi_heap_t, pages[0].first) \
    FREE_THREADED(NUMBER)(HEAP_QUEUES, MI_BIN_FULL + 1) \
    FREE_THREADED(NUMBER)(QUEUE_STRIDE, sizeof(mi_page_queue_t)) \
    FREE_THREADED(FIELD)(PAGE_NEXT, mi_page_t, next) \
    FREE_THREADED(FIELD)(PAGE_SLICES, mi_page_t, slice_count) \
    FREE_THREADED(FIELD)(PAGE_BLOCKS, mi_page_t, capacity) \
    FREE_THREADED(FIELD)(PAGE_BLOCK_SIZE, mi_page_t, xblock_size) \
    FREE_THREADED(FIELD)(PAGE_FREE, mi_page_t, free) \
    FREE_THREADED(NUMBER)(PAGE_BITS, offsetof(mi_page_t, debug_offset) - 1) /* with its tag */ \
    FREE_THREADED(NUMBER)(PAGE_STRIDE, sizeof(mi_page_t)) \
    FREE_THREADED(NUMBER)(SLICE_SIZE, MI_SEGMENT_SLICE_SIZE) \
    FREE_THREADED(NUMBER)(SEGMENT_MASK, MI_SEGMENT_MASK) \
    FREE_THREADED(OFFSET)(SEGMENT_PAGES, mi_segment_t, slices) \
    FREE_THREADED(FIELD)(SEGMENT_SLICES, mi_segment_t, slice_entries) \
    FREE_THREADED(FIELD)(SEGMENT_OWN_SLICES, mi_segment_t, segment_info_slices) \
    FREE_THREADED(FIELD)(SEGMENT_NEXT, mi_segment_t, abandoned_next) \
    FREE_THREADED(FIELD)(POOL_FIRST, mi_abandoned_pool_t, abandoned) \
    FREE_THREADED(FIELD)(POOL_FIRST_VISITED, mi_abandoned_pool_t, abandoned_visited) \
    BEFORE(12, OFFSET)(RUNTIME_GIL, _PyRuntimeState, ceval.gil) \
    NUMBER(GIL_SIZE, sizeof(struct _gil_runtime_state)) \
    FIELD(TYPE_WEAK_OFFSET, PyTypeObject, tp_weaklistoffset) \
    FIELD(TYPE_SUBCLASSES, PyTypeObject, tp_subclasses) \
    FIELD(TYPE_SLOT_NAMES, PyHeapTypeObject, ht_slots) \
    FIELD(TYPE_MODULE, PyHeapTypeObject, ht_module) \
    FIELD(KEYS_REFERENCES, PyDictKeysObject, dk_refcnt) \
    FIELD(KEYS_SIZE_BITS, PyDictKeysObject, dk_log2_size) \
    FIELD(KEYS_USABLE, PyDictKeysObject, dk_usable) \
    FIELD(STR_UTF8, PyCompactUnicodeObject, utf8) \
    FIELD(STR_UTF8_LENGTH, PyCompactUnicodeObject, utf8_length) \
    FIELD(BYTEARRAY_CAPACITY, PyByteArrayObject, ob_alloc) \
    FIELD(FRAME_OBJECT_POINTER, PyFrameObject, f_frame) \
    FIELD(FRAME_OWN_OBJECT, _PyInterpreterFrame, frame_obj) \
    FIELD(THREAD_DICT, PyThreadState, dict) \
    FIELD(THREAD_CONTEXT, PyThreadState, context) \
    SINCE(12, FIELD)(INTERPRETER_INTERNED, PyInterpreterState, cached_objects.interned_strings) \
    SINCE(12, FIELD)(CODE_MONITORING, PyCodeObject, _co_monitoring) \
    SINCE(12, FIELD)(MONITORED_LINES, _PyCoMonitoringData, lines) \
    SINCE(12, FIELD)(MONITORED_INSTRUCTIONS, _PyCoMonitoringData, per_instruction_opcodes) \
    SINCE(13, FIELD)(CODE_EXECUTORS, PyCodeObject, co_executors) \
    SINCE(13, OFFSET)(EXECUTORS_FIRST, _PyExecutorArray, executors) \
    SINCE(13, OFFSET)(EXECUTOR_OPCODE, _PyExecutorObject, vm_data.opcode) \
    SINCE(13, OFFSET)(INTERPRETER_COLLECTOR, PyInterpreterState, gc) \
    SINCE(13, OFFSET)(PUBLISHED_RUNTIME, _Py_DebugOffsets, runtime_state) \
    SINCE(13, OFFSET)(PUBLISHED_PARTS, _Py_DebugOffsets, interpreter_state.gc) \
    SINCE(13, OFFSET)(PUBLISHED_THREAD, _Py_DebugOffsets, thread_state) \
    SINCE(13, OFFSET)(PUBLISHED_IDS, _Py_DebugOffsets, thread_state.thread_id) \
    SINCE(13, OFFSET)(PUBLISHED_FRAME, _Py_DebugOffsets, interpreter_frame) \
    SINCE(13, OFFSET)(PUBLISHED_CODE, _Py_DebugOffsets, code_object) \
    SINCE(13, OFFSET)(PUBLISHED_OBJECT, _Py_DebugOffsets, pyobject) \
    SINCE(13, OFFSET)(PUBLISHED_TUPLE, _Py_DebugOffsets, tuple_object) \
    SINCE(13, OFFSET)(PUBLISHED_DICT, _Py_DebugOffsets, dict_object) \
    SINCE(14, OFFSET)(PUBLISHED_GENERATOR, _Py_DebugOffsets, gen_object) \
    FIELD(CODE_HANDLERS, PyCodeObject, co_exceptiontable) \
    BEFORE(12, FIELD)(THREAD_TRACEBACK, PyThreadState, curexc_traceback) \
    FIELD(TRACEBACK_NEXT, PyTracebackObject, tb_next) \
    FIELD(TRACEBACK_FRAME, PyTracebackObject, tb_frame)

/* Numbers that are the same in every version. The descriptor checks them against the headers. */
#define CPY_NUMBERS(SAME) \
    SAME(OWNED_BY_THREAD, 0, FRAME_OWNED_BY_THREAD) \
    SAME(OWNED_BY_GENERATOR, 1, FRAME_OWNED_BY_GENERATOR) \
    SAME(OWNED_BY_FRAME_OBJECT, 2, FRAME_OWNED_BY_FRAME_OBJECT) \
    SAME(HAS_FAST_LOCALS, 1, CO_OPTIMIZED) \
    SAME(HAS_STAR_ARGUMENT, 4, CO_VARARGS) \
    SAME(HAS_KEYWORDS_ARGUMENT, 8, CO_VARKEYWORDS) \
    SAME(IS_CELL, 0x40, CO_FAST_CELL) \
    SAME(IS_FREE, 0x80, CO_FAST_FREE) \
    SAME(WIDE_CHARACTER, 4, sizeof(wchar_t)) \
    SAME(UNIT, 2, sizeof(_Py_CODEUNIT)) \
    SAME(LINES_ONE_LINE, 10, PY_CODE_LOCATION_INFO_ONE_LINE0) \
    SAME(LINES_NO_COLUMNS, 13, PY_CODE_LOCATION_INFO_NO_COLUMNS) \
    SAME(LINES_NONE, 15, PY_CODE_LOCATION_INFO_NONE) \
    SAME(HAS_MANAGED_DICT, 1 << 4, Py_TPFLAGS_MANAGED_DICT) \
    SAME(IS_IMMUTABLE_TYPE, 1 << 8, Py_TPFLAGS_IMMUTABLETYPE) \
    SAME(IS_HEAP_TYPE, 1 << 9, Py_TPFLAGS_HEAPTYPE) \
    SAME(IS_EXCEPTION_TYPE, 1 << 30, Py_TPFLAGS_BASE_EXC_SUBCLASS) \
    SAME(INT_MEMBER, 1, T_INT) \
    SAME(OPTIONAL_MEMBER, 6, T_OBJECT) \
    SAME(BOOL_MEMBER, 14, T_BOOL) \
    SAME(OBJECT_MEMBER, 16, T_OBJECT_EX) \
    SAME(IS_READ_ONLY_MEMBER, 1, READONLY) \
    SAME(KEYS_GENERAL, 0, DICT_KEYS_GENERAL) \
    SAME(KEYS_SPLIT, 2, DICT_KEYS_SPLIT) \
    SAME(GENERATIONS, 3, NUM_GENERATIONS) \
    SAME(LEAST_SMALL_INT, -5, -_PY_NSMALLNEGINTS)

#define CPY_POSITION_(name, ...) CPY_##name,
#define CPY_NUMBER_(name, number, original) CPY_##name = (number),
#define SINCE(minor, kind) kind
#define BEFORE(minor, kind) kind
#define FREE_THREADED(kind) kind
#define WITH_GIL(kind) kind
typedef enum cpy_constant {
    CPY_LAYOUT(CPY_POSITION_, CPY_POSITION_, CPY_POSITION_, CPY_POSITION_) CPY_CONSTANT_COUNT
} cpy_constant;
#undef SINCE
#undef BEFORE
#undef FREE_THREADED
#undef WITH_GIL
enum { CPY_NUMBERS(CPY_NUMBER_) };
/* clang-format on */

/* The VMG_DECODED type of a reference that is the interpreter's own, which `vm set` leaves be. */
#define CPY_INTERNAL_REFERENCE 0
/* Those of objects that Python makes on demand: an instance stands for its __dict__, and a function
 * for a bound method. */
#define CPY_UNMADE_DICT 1
#define CPY_UNMADE_METHOD 2
#define CPY_VERSION_SIZE 24

#endif
