// TensorRT's plugins, and the operators that its ONNX parser adds.
#include "rules/common.hpp"

namespace symshape::detail {
namespace {

// The count, the boxes, the scores and the classes, padded to a fixed number of boxes.
void set_detections(Context& op, int64_t boxes, int64_t count_rank) {
  const Expr batch = op.input(0).dim(0);
  op.output(0).set_shape(op.dims({batch, 1}).slice(0, count_rank));
  op.output(1).set_shape({batch, boxes, 4});
  op.output(2).set_shape({batch, boxes});
  op.output(3).set_shape({batch, boxes});
}

void efficient_nms(Context& op) { set_detections(op, op.positive("max_output_boxes"), 2); }

template <int64_t CountRank>
void batched_nms(Context& op) {
  set_detections(op, op.positive("keepTopK"), CountRank);
}

// Despite its name, the attribute limits the boxes of an image, whatever their classes.
void efficient_nms_indices(Context& op) {
  op.output(0).set_shape({op.input(0).dim(0) * op.positive("max_output_boxes_per_class"), 3});
}

void pyramid_patches(Context& op) {
  const Dims boxes = op.input(0).dims(3);
  const int64_t size = op.positive("pooled_size");
  op.output(0).set_shape({boxes[0], boxes[1], op.input(1).dims<4>()[1], size, size});
}

void deformable_attention(Context& op) {
  const auto [batch, keys, heads, size] = op.input(0).dims<4>();
  op.output(0).set_shape({batch, op.input(3).dim(1), heads, size});
}

// The parser makes a vector of a scalar, which other runtimes of these operators do not.
void convert_elements(Context& op) {
  if (op.input(0).rank() == 0) op.give_up(Reason::undecided, "runtimes differ on the rank of a quantised scalar");
  op.output(0).set_shape_of(op.input(0));
}

// Exporters declare the narrow types as uint8, and run them so outside TensorRT.
void quantize_elements(Context& op) {
  for (int64_t i = 0; i < op.output_count(); ++i) {
    const TypeRecord* declared = op.declared_output(i);
    if (declared && declared->dtype != DataType::unknown) op.output(i).set_dtype(declared->dtype);
  }
  convert_elements(op);
}

// The second output has a scale for each block.
void quantize_along_axis(Context& op) {
  quantize_elements(op);
  Dims scales = op.input(0).dims();
  const int64_t axis = op.input(0).axis(op.integer("axis"));
  scales[axis] = op.divide_exactly(scales[axis], op.positive("block_size"), "the quantised dim");
  op.output(1).set_shape(scales);
}

constexpr std::string_view tensorrt_capital_domain = "TRT";
constexpr std::string_view tensorrt_domain = "trt";
constexpr std::string_view tensorrt_plugin_domain = "trt.plugins";

constexpr Row deformable_attention_row = {
    "MultiScaleDeformableAttnTRT",
    1,
    latest,
    "value spatial_shapes level_start_index sampling_locations attention_weights -> $0",
    "",
    deformable_attention,
    Evidence::definition};

constexpr const char* pyramid = "boxes feature_map_0 feature_map_1 feature_map_2 feature_map_3 -> float";
constexpr const char* to_float8 = "x scale zero_point? -> @output_dtype|$2|float8e4m3fn";
constexpr const char* to_scale_type = "x scale zero_point? -> @output_dtype|$1";

constexpr Row tensorrt_rows[] = {
    {"EfficientNMS_TRT", 1, latest, "boxes scores anchors? -> int32 $0 $0 int32", "max_output_boxes:int", efficient_nms,
     Evidence::definition},
    {"EfficientNMS_ONNX_TRT", 1, latest, "boxes scores -> int32", "max_output_boxes_per_class:int",
     efficient_nms_indices, Evidence::definition},
    {"BatchedNMS_TRT", 1, latest, "boxes scores -> int32 $0 $0 $0", "keepTopK:int", batched_nms<1>,
     Evidence::definition},
    {"BatchedNMSDynamic_TRT", 1, latest, "boxes scores -> int32 $0 $0 $0", "keepTopK:int", batched_nms<2>,
     Evidence::definition},
    {"MultilevelCropAndResize_TRT", 1, latest, pyramid, "pooled_size:int", pyramid_patches, Evidence::definition},
    {"PyramidROIAlign_TRT", 1, latest, pyramid, "pooled_size:int", pyramid_patches, Evidence::definition},
    {"DisentangledAttention_TRT", 1, latest, "c2c_attention c2p_attention p2c_attention -> $0", "", same_shape,
     Evidence::definition},
    deformable_attention_row,

    {"TRT_FP8QuantizeLinear", 1, latest, to_float8, "output_dtype=0", quantize_elements, Evidence::definition},
    {"TRT_MXFP8QuantizeLinear", 1, latest, to_float8, "output_dtype=0", quantize_elements, Evidence::definition},
    {"TRT_BlockQuantize", 1, latest, to_float8, "output_dtype=0", quantize_elements, Evidence::definition},
    {"TRT_INT4QuantizeLinear", 1, latest, "x scale zero_point? -> @output_dtype|$2|int4", "output_dtype=0",
     quantize_elements, Evidence::definition},
    {"TRT_FP8DequantizeLinear", 1, latest, to_scale_type, "output_dtype=0", convert_elements, Evidence::definition},
    {"TRT_INT4DequantizeLinear", 1, latest, to_scale_type, "output_dtype=0", convert_elements, Evidence::definition},
    {"TRT_BlockDequantize", 1, latest, to_scale_type, "output_dtype=0", convert_elements, Evidence::definition},
    {"TRT_MXFP8DequantizeLinear", 1, latest, "x scale zero_point? -> @output_dtype|float", "output_dtype=0",
     convert_elements, Evidence::definition},
    {"TRT_FP4DynamicQuantize", 1, latest, "x scale -> float4e2m1 float8e4m3fn", "axis=1 block_size=16",
     quantize_along_axis, Evidence::definition},
    {"TRT_MXFP8DynamicQuantize", 1, latest, "x -> float8e4m3fn float8e8m0", "axis=-1 block_size=32",
     quantize_along_axis, Evidence::definition},
};

constexpr Row tensorrt_microsoft_rows[] = {deformable_attention_row};

}  // namespace

// TensorRT finds an operator by its name alone, so each exporter has chosen a domain.
constinit const Family tensorrt_rules[5] = {
    family_of<onnx_domain, tensorrt_rows>(),
    family_of<tensorrt_capital_domain, tensorrt_rows>(),
    family_of<tensorrt_domain, tensorrt_rows>(),
    family_of<tensorrt_plugin_domain, tensorrt_rows>(),
    family_of<microsoft_domain, tensorrt_microsoft_rows>(),
};

}  // namespace symshape::detail
