#include "sim/units/geometry.h"

bool geometry_take(Decoder *decoder, Geometry *geometry, const PtxOperand *place) {
    static const char *const SHAPES[] = {"1d", "2d", "3d", "cube", "a1d", "a2d", "acube", NULL};
    static const uint32_t AXES[] = {1, 2, 3, 3, 1, 2, 3};
    const int shape = decoder_take_one_of(decoder, SHAPES, -1);
    const uint32_t layered = shape >= 0 && SHAPES[shape][0] == 'a';
    if (shape < 0 || place->kind != PTX_OPERAND_ADDRESS || place->item_count != 2 ||
        place->items[1].kind != PTX_OPERAND_LIST ||
        place->items[1].item_count < layered + AXES[shape]) {
        decoder_refuse(decoder);
        return false;
    }
    const PtxOperand *given = place->items[1].items;
    const Slot zero = decoder_constant(decoder, 0, PTX_U32);
    geometry->axes = AXES[shape];
    geometry->is_layered = layered;
    geometry->is_cube = g_str_has_suffix(SHAPES[shape], "cube");
    geometry->handle = decoder_source(decoder, &place->items[0], PTX_U64);
    geometry->layer = layered ? decoder_source(decoder, given++, PTX_U32) : zero;
    for (uint32_t i = 0; i < G_N_ELEMENTS(geometry->coordinates); i++)
        geometry->coordinates[i] =
            i < AXES[shape] ? decoder_source(decoder, &given[i], PTX_F32) : zero;
    return true;
}
