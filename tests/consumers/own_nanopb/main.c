/* Loads a model, and reads its first field again with the program's own nanopb, through a callback. symshape's private
   nanopb has no callbacks, so this works only if the two stay apart. */
#include <pb_decode.h>
#include <stdio.h>
#include <symshape/symshape.h>

#if defined(PB_BUFFER_ONLY) || defined(pb_decode) || defined(mpn_mul) || defined(SYMSHAPE_MINI_GMP) || \
    defined(SYMSHAPE_NO_GMP)
#error "A private flag of symshape's has reached this program."
#endif

static bool read_file(pb_istream_t* stream, pb_byte_t* bytes, size_t count) {
  return fread(bytes, 1, count, stream->state) == count;
}

int main(int argc, char** argv) {
  symshape_model* model;
  if (argc != 2 || symshape_model_open(argv[1], NULL, &model, NULL)) return 1;
  symshape_model_free(model);

  pb_istream_t stream = {.callback = read_file, .state = fopen(argv[1], "rb"), .bytes_left = SIZE_MAX};
  uint32_t key, version;
  if (!stream.state || !pb_decode_varint32(&stream, &key) || !pb_decode_varint32(&stream, &version)) return 1;
  printf("field %u is %u\n", (unsigned)key / 8, (unsigned)version);
  return fclose(stream.state);
}
