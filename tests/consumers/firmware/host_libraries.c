/* A program's own nanopb and GMP, in use beside symshape's. Its nanopb is built with PB_WITHOUT_64BIT. */
#include <gmp.h>
#include <pb_decode.h>
#include <stdlib.h>

__attribute__((constructor)) static void use_both(void) {
  static const pb_byte_t bytes[] = {0xAC, 0x02};
  pb_istream_t stream = pb_istream_from_buffer(bytes, sizeof bytes);
  uint32_t number = 0;
  if (!pb_decode_varint32(&stream, &number)) abort();
  const mp_limb_t limb = number;
  mp_limb_t square[2];
  mpn_mul(square, &limb, 1, &limb, 1);
  if (square[0] != 90000) abort();
}
