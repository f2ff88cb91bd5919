// Texture objects over linear memory, pitched memory and arrays, in each mode.
#include <cstdio>
#include <cstring>
#include <initializer_list>
#include <type_traits>
#include <vector>

const int WIDTH = 12, HEIGHT = 5, SAMPLES = 256;
__managed__ float2 places[SAMPLES];
__managed__ uint4 results[SAMPLES];

template <class T> __global__ void fetch(cudaTextureObject_t texture) {
  *(T *)&results[threadIdx.x] = tex1Dfetch<T>(texture, (int)threadIdx.x - 1);
}

template <class T> __global__ void sample(cudaTextureObject_t texture, bool flat) {
  float2 at = places[threadIdx.x];
  *(T *)&results[threadIdx.x] = flat ? tex1D<T>(texture, at.x) : tex2D<T>(texture, at.x, at.y);
}

unsigned seed = 1;
unsigned draw() { return (seed = seed * 1664525 + 1013904223) >> 8; }

void report(const char *name) {
  cudaError_t status = cudaDeviceSynchronize();
  unsigned sum = 0;
  for (uint4 r : results)
    for (unsigned word : {r.x, r.y, r.z, r.w}) sum = (sum ^ sum >> 15) * 2654435761u + word;
  printf("%s: %x %x %x %x checksum %08x%s\n", name, results[0].x, results[1].x, results[1].w, results[2].x, sum,
         status ? cudaGetErrorName(status) : "");
  memset(results, 0, sizeof results);
}

cudaTextureObject_t create(const cudaResourceDesc &resource, const cudaTextureDesc &description) {
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &resource, &description, nullptr);
  return texture;
}

template <class Texel, class Part, class Result> void format(const char *name, cudaTextureReadMode read, bool every_mode) {
  Part host[WIDTH * HEIGHT * sizeof(Texel) / sizeof(Part)];
  for (Part &part : host) part = (Part)(int)(draw() % 65536 - 32768);
  const size_t row = WIDTH * sizeof(Texel);
  const cudaChannelFormatDesc channels = cudaCreateChannelDesc<Texel>();
  cudaResourceDesc linear = {}, pitched = {}, line = {}, plane = {};
  linear.resType = cudaResourceTypeLinear;
  linear.res.linear = {nullptr, channels, sizeof host};
  cudaMalloc(&linear.res.linear.devPtr, sizeof host);
  cudaMemcpy(linear.res.linear.devPtr, host, sizeof host, cudaMemcpyHostToDevice);
  pitched.resType = cudaResourceTypePitch2D;
  auto &rows = pitched.res.pitch2D = {nullptr, channels, WIDTH, HEIGHT};
  cudaMallocPitch(&rows.devPtr, &rows.pitchInBytes, row, HEIGHT);
  cudaMemcpy2D(rows.devPtr, rows.pitchInBytes, host, row, row, HEIGHT, cudaMemcpyHostToDevice);
  cudaMallocArray(&line.res.array.array, &channels, WIDTH);
  cudaMemcpy2DToArray(line.res.array.array, 0, 0, host, row, row, 1, cudaMemcpyHostToDevice);
  cudaMallocArray(&plane.res.array.array, &channels, WIDTH, HEIGHT);
  cudaMemcpy2DToArray(plane.res.array.array, 0, 0, rows.devPtr, rows.pitchInBytes, row, HEIGHT, cudaMemcpyDeviceToDevice);

  printf("%s\n", name);
  cudaTextureDesc description = {};
  description.readMode = read;
  cudaTextureObject_t texture = create(linear, description);
  fetch<Result><<<1, SAMPLES>>>(texture), report("fetched");
  cudaDestroyTextureObject(texture);

  const bool has_floats = std::is_same<Part, float>::value;
  for (int i = 0; i < 4 && has_floats; i++) description.borderColor[i] = 100.5f * (i + 1);
  for (int mode = 0; mode < 16; mode++) {
    if ((mode & 1 && !has_floats && read == cudaReadModeElementType) || (!every_mode && mode > 1 && mode != 11)) continue;
    description.filterMode = cudaTextureFilterMode(mode & 1);
    description.normalizedCoords = mode >> 1 & 1;
    description.addressMode[0] = cudaTextureAddressMode(mode >> 2);
    description.addressMode[1] = cudaTextureAddressMode((mode >> 2) + 1 & 3);
    for (float2 &at : places) {
      at = {(int)(draw() % 180 - 60) / 60.f, (int)(draw() % 3000 - 1000) / 1000.f};
      if (!description.normalizedCoords) at = {at.x * WIDTH, at.y * HEIGHT};
    }
    for (const cudaResourceDesc *resource : {&line, &plane, &pitched}) {
      texture = create(*resource, description);
      printf("mode %d ", mode);
      sample<Result><<<1, SAMPLES>>>(texture, resource == &line);
      report(resource == &line ? "line" : resource == &plane ? "plane" : "pitched");
      cudaDestroyTextureObject(texture);
    }
  }

  Part back[2] = {};
  cudaMemcpy2DFromArray(back, sizeof back, plane.res.array.array, 4 * sizeof(Texel), 3, sizeof back, 1, cudaMemcpyDeviceToHost);
  printf("copied back: %d %d\n", (int)back[0], (int)back[1]);
  cudaFreeArray(line.res.array.array);
  cudaFreeArray(plane.res.array.array);
  cudaFree(rows.devPtr);
  cudaFree(linear.res.linear.devPtr);
}

// Each texel is its own index, which shows how many bits of a normalised coordinate count.
void ramp(int width) {
  std::vector<float> host(width);
  for (int i = 0; i < width; i++) host[i] = i;
  const cudaChannelFormatDesc channels = cudaCreateChannelDesc<float>();
  cudaResourceDesc line = {};
  cudaMallocArray(&line.res.array.array, &channels, width);
  cudaMemcpyToArray(line.res.array.array, 0, 0, host.data(), width * sizeof(float), cudaMemcpyHostToDevice);
  cudaTextureDesc description = {};
  description.filterMode = cudaFilterModeLinear;
  description.normalizedCoords = 1;
  cudaTextureObject_t texture = create(line, description);
  for (float2 &at : places) at.x = draw() / 0x1p26f;
  sample<float><<<1, SAMPLES>>>(texture, true);
  printf("%d wide ", width), report("ramp");
  cudaDestroyTextureObject(texture);
  cudaFreeArray(line.res.array.array);
}

int main() {
  for (int width : {1000, 8192, 8193, 20000, 50000, 100000}) ramp(width);
  format<float, float, float>("float", cudaReadModeElementType, true);
  format<float4, float, float4>("float4", cudaReadModeElementType, false);
  format<int2, int, int2>("int2", cudaReadModeElementType, false);
  format<short, short, short>("short", cudaReadModeElementType, false);
  format<uchar4, unsigned char, uchar4>("uchar4", cudaReadModeElementType, false);
  format<uchar4, unsigned char, float4>("uchar4 as floats", cudaReadModeNormalizedFloat, false);
  format<char4, signed char, float4>("char4 as floats", cudaReadModeNormalizedFloat, false);
  format<unsigned short, unsigned short, float>("ushort as a float", cudaReadModeNormalizedFloat, false);
  format<short2, short, float2>("short2 as floats", cudaReadModeNormalizedFloat, false);
  format<float2, float, float4>("missing channels", cudaReadModeElementType, false);
}
