/* Has the runtime take apart the sample terms of the hand-made machine, one to a line. */
#include "mercury_imp.h"

#include "../../mercury_names/programs/stock/samples.h"
#include "../programs/expansion.h"

void GC_mercury_write_size_map(FILE *file);
__attribute__((weak)) void GC_mercury_write_size_map(FILE *file) {
    (void)file;
}

int main(void) {
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        printf("%s ", samples[i].name);
        print_expansion(stdout, (MR_TypeInfo)samples[i].type, samples[i].value);
        printf("\n");
    }
    return 0;
}
