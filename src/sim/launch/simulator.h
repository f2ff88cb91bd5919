// Puts the simulator together, by giving the device a decoder that knows every instruction.
#pragma once

// Call it once, before anything else in sim/.
void simulator_init(void);
