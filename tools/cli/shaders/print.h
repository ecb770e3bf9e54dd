/* An inventory as text. */
#ifndef CLI_SHADERS_PRINT_H
#define CLI_SHADERS_PRINT_H

#include "shaders/inventory.h"

/* With `is_brief`, only the invalid shaders come before the totals. */
void shaders_print(const shader_inventory *inventory, bool is_brief);

#endif
