/* An object's path from a root, in the language's words. */
#include "heap/heap.h"

enum { HOPS_AT_EACH_END = 12 };

static void name_root(heap *h, node_id id, heap_path *path) {
    const node *object = &h->nodes[id];
    if (h->parents[id] == FROM_OUTSIDE) {
        PUSH(path->hops) = (hop){id, 1, xstrdup("")};
        path->root = object->flags & VMG_OBJECT_IS_STATIC
                         ? xstrdup("a static object")
                         : xasprintf("held by C code, or by a layout that is not known: its "
                                     "reference count is %d more than the references found",
                                     object->surplus);
        return;
    }
    last_step root = vmg_last_step(h, id);
    PUSH(path->hops) = (hop){id, 1, xstrdup(root.name)};
    path->root = xstrdup(*root.explanation ? root.explanation : "a root");
}

/* ["name"] becomes .name, if that can be typed. */
static bool rewrite_as_field(char *step) {
    size_t length = vmg_length(step);
    if (!vmg_after(step, "[\"") || vmg_name_end(step + 2) != step + length - 2 || length < 5)
        return false;
    memmove(step + 1, step + 2, length - 4);
    step[0] = '.';
    step[length - 3] = '\0';
    return true;
}

/* Tails of a list and then its first element, [1], are the one step [tails + 1]. */
static bool fold_tails(const heap *h, heap_path *path, const char *step, vmg_text *element) {
    hop *last = &path->hops.items[path->hops.count - 1];
    if (path->hops.count < 2 || !vmg_same(last->step, VMG_STEP_TO_TAIL) ||
        h->nodes[last->target].type != h->nodes[last[-1].target].type ||
        !(vmg_same(step, "[0]") || vmg_same(step, "[1]")))
        return false;
    vmg_print(element, "[%llu]", last->repeats + (step[1] == '1'));
    free(last->step);
    path->hops.count--;
    return true;
}

static void add_hop(heap *h, heap_path *path, node_id target, const char *step) {
    char element[24];
    vmg_text text = VMG_TEXT(element);
    step = fold_tails(h, path, step, &text) ? element : step;
    hop *last = &path->hops.items[path->hops.count - 1];
    if (path->hops.count > 1 && h->nodes[last->target].type == h->nodes[target].type &&
        vmg_same(last->step, step)) {
        last->target = target;
        last->repeats++;
    } else {
        PUSH(path->hops) = (hop){target, 1, xstrdup(step)};
    }
}

static void cut_middle(heap_path *path) {
    hop *gap = &path->hops.items[path->gap = HOPS_AT_EACH_END];
    path->left_out += gap->repeats;
    free(gap->step);
    memmove(gap, gap + 1, (--path->hops.count - HOPS_AT_EACH_END) * sizeof *gap);
}

heap_path vmg_path_to(heap *h, node_id id, bool is_whole) {
    heap_path path = {.is_guess = h->nodes[id].marks & (IS_REACHED_BY_GUESS | IS_GARBAGE_BY_GUESS)};
    ARRAY_OF(node_id) chain = {NULL, 0};
    last_step table = {.target = NO_NODE};
    if (h->parents[id] == UNREACHED)
        return path;
    vmg_expect_path(h, id);
    for (; h->parents[id] < FROM_OUTSIDE; id = h->parents[id])
        PUSH(chain) = id;
    path.length = chain.count + 1;
    name_root(h, id, &path);
    if (chain.count && h->parents[id] == FROM_ROOT &&
        vmg_last_step(h, id).how & VMG_REFERENCE_IS_TO_BOX)
        path.hops.items->target = chain.items[--chain.count];
    for (; chain.count && vmg_goes_on(h); chain.count--) {
        last_step step = vmg_last_step(h, chain.items[chain.count - 1]);
        if (!*step.name)
            COPY(step.name, "<reference>");
        if (table.target != NO_NODE && table.how & VMG_REFERENCE_IS_TO_BOX)
            COPY(step.name, table.name);
        else if (table.target != NO_NODE && !rewrite_as_field(step.name))
            add_hop(h, &path, table.target, table.name);
        table.target = NO_NODE;
        if (step.how & (VMG_REFERENCE_IS_TO_FIELDS | VMG_REFERENCE_IS_TO_BOX) && chain.count > 1)
            table = step;
        else
            add_hop(h, &path, step.target, step.name);
        while (!is_whole && path.hops.count > (size_t)2 * HOPS_AT_EACH_END)
            cut_middle(&path);
    }
    free(chain.items);
    return path;
}

void vmg_free_path(heap_path *path) {
    FOR_EACH(each, path->hops)
        free(each->step);
    free(path->hops.items);
    free(path->root);
}

void vmg_print_expression(vmg_text *text, const heap_path *path) {
    enum { WRITTEN_OUT = 4 };
    FOR_EACH(each, path->hops) {
        if (path->left_out && each == path->hops.items + path->gap)
            vmg_print(text, "<%llu more steps>", path->left_out);
        int is_bracketed = *each->step == '<';
        if (each->repeats > WRITTEN_OUT)
            vmg_print(text, "<%.*s, %llu times>", (int)vmg_length(each->step) - 2 * is_bracketed,
                      each->step + is_bracketed, each->repeats);
        for (vmg_word i = 0; each->repeats <= WRITTEN_OUT && i < each->repeats; i++)
            vmg_add(text, each->step);
    }
    vmg_mark_cut(text);
}

void vmg_print_path(heap *h, vmg_text *text, node_id id) {
    char expression[256];
    vmg_text steps = VMG_TEXT(expression);
    heap_path path = vmg_path_to(h, id, false);
    vmg_print_expression(&steps, &path);
    if (!path.hops.count) {
        vmg_add(text, vmg_knows_garbage(h) ? "garbage" : "reached from no known root");
    } else if (*path.hops.items->step) {
        vmg_print(text, "%s, ", expression);
        if (path.hops.count > 1)
            vmg_print(text, "where %s is ", path.hops.items->step);
        vmg_add(text, path.root);
    } else {
        node_id first = path.hops.items->target;
        if (*expression)
            vmg_print(text, "%s of the %s at 0x%llx, ", expression, vmg_type_of(h, first),
                      h->nodes[first].address);
        vmg_add(text, path.root);
    }
    vmg_add(text, path.is_guess ? " (a guess)" : "");
    vmg_mark_cut(text);
    vmg_free_path(&path);
}
