// Every operator that has a row, so that the compiler can refuse a misspelt choice. No program holds this list.
// `SYMSHAPE_UPDATE_DOCS=1 tools/test` writes it.
#pragma once

#include <string_view>

namespace symshape::detail {

struct DomainNames {
  std::string_view domain;
  std::string_view names;
};

// clang-format off
inline constexpr DomainNames operator_names[] = {
    {"",
     "Abs Acos Acosh Add Affine AffineGrid And ArgMax ArgMin Asin Asinh Atan Atanh Attention AveragePool "
     "BatchNormalization BatchedNMSDynamic_TRT BatchedNMS_TRT Bernoulli BitCast BitShift BitwiseAnd BitwiseNot "
     "BitwiseOr BitwiseXor BlackmanWindow Cast CastLike CausalConvWithState Ceil Celu CenterCropPad Clip "
     "Col2Im Compress Concat ConcatFromSequence Constant ConstantOfShape Conv ConvInteger ConvTranspose Cos "
     "Cosh Crop CumProd CumSum DFT DeformConv DepthToSpace DequantizeLinear Det DisentangledAttention_TRT Div "
     "Dropout DynamicQuantizeLinear DynamicSlice EfficientNMS_ONNX_TRT EfficientNMS_TRT Einsum Elu Equal Erf "
     "Exp Expand EyeLike Flatten Floor GRU GRUUnit Gather GatherElements GatherND Gelu Gemm GivenTensorFill "
     "GlobalAveragePool GlobalLpPool GlobalMaxPool Greater GreaterOrEqual GridSample GroupNormalization "
     "HammingWindow HannWindow HardSigmoid HardSwish Hardmax Identity If ImageDecoder ImageScaler "
     "InstanceNormalization IsInf IsNaN LRN LSTM LayerNormalization LeakyRelu Less LessOrEqual LinearAttention "
     "Log LogSoftmax Loop LpNormalization LpPool MatMul MatMulInteger Max MaxPool MaxRoiPool MaxUnpool Mean "
     "MeanVarianceNormalization MelWeightMatrix MemcpyFromHost MemcpyToHost Min Mish Mod Mul "
     "MultiScaleDeformableAttnTRT MultilevelCropAndResize_TRT Multinomial Neg NegativeLogLikelihoodLoss "
     "NonMaxSuppression NonZero Not OneHot Optional OptionalGetElement OptionalHasElement Or PRelu Pad "
     "ParametricSoftplus Pow PyramidROIAlign_TRT QLinearConv QLinearMatMul QuantizeLinear RMSNormalization RNN "
     "RandomNormal RandomNormalLike RandomUniform RandomUniformLike Range Reciprocal ReduceL1 ReduceL2 "
     "ReduceLogSum ReduceLogSumExp ReduceMax ReduceMean ReduceMin ReduceProd ReduceSum ReduceSumSquare "
     "RegexFullMatch Relu Reshape Resize ReverseSequence RoiAlign RotaryEmbedding Round STFT Scale ScaledTanh "
     "Scan Scatter ScatterElements ScatterND Selu SequenceAt SequenceConstruct SequenceEmpty SequenceErase "
     "SequenceInsert SequenceLength SequenceMap Shape Shrink Sigmoid Sign SimplifiedLayerNormalization Sin "
     "Sinh Size Slice Softmax SoftmaxCrossEntropyLoss Softplus Softsign SpaceToDepth Split SplitToSequence "
     "Sqrt Squeeze StringConcat StringNormalizer StringSplit Sub Sum SwiGLU Swish TRT_BlockDequantize "
     "TRT_BlockQuantize TRT_FP4DynamicQuantize TRT_FP8DequantizeLinear TRT_FP8QuantizeLinear "
     "TRT_INT4DequantizeLinear TRT_INT4QuantizeLinear TRT_MXFP8DequantizeLinear TRT_MXFP8DynamicQuantize "
     "TRT_MXFP8QuantizeLinear Tan Tanh TensorScatter TfIdfVectorizer ThresholdedRelu Tile TopK Transpose Trilu "
     "Unique Unsqueeze Upsample Where Xor "},
    {"TRT",
     "BatchedNMSDynamic_TRT BatchedNMS_TRT DisentangledAttention_TRT EfficientNMS_ONNX_TRT EfficientNMS_TRT "
     "MultiScaleDeformableAttnTRT MultilevelCropAndResize_TRT PyramidROIAlign_TRT TRT_BlockDequantize "
     "TRT_BlockQuantize TRT_FP4DynamicQuantize TRT_FP8DequantizeLinear TRT_FP8QuantizeLinear "
     "TRT_INT4DequantizeLinear TRT_INT4QuantizeLinear TRT_MXFP8DequantizeLinear TRT_MXFP8DynamicQuantize "
     "TRT_MXFP8QuantizeLinear "},
    {"ai.onnx.contrib",
     "AddSharedInput AudioDecoder BertTokenizer BertTokenizerDecoder BpeDecoder CLIPTokenizer DecodeImage "
     "DrawBoundingBoxes EncodeImage FastGelu GPT2Tokenizer HfBertTokenizer ImageDecoder MulMulSigmoid "
     "MulSharedInput MulSigmoid NegXPlus1 RaggedTensorToDense RaggedTensorToSparse RobertaTokenizer "
     "ScatterNDOfShape SentencepieceDecoder SentencepieceTokenizer SpmTokenizer StftNorm StringConcat "
     "StringECMARegexReplace StringEqual StringJoin StringLength StringLower StringMapping StringRegexReplace "
     "StringRegexSplitWithOffsets StringSplit StringStrip StringToHashBucket StringToHashBucketFast "
     "StringUpper Transpose2DCastFP16 Transpose2DCastFP32 "},
    {"ai.onnx.ml",
     "ArrayFeatureExtractor Binarizer CastMap CategoryMapper DictVectorizer FeatureVectorizer Imputer "
     "LabelEncoder LinearClassifier LinearRegressor Normalizer OneHotEncoder SVMClassifier SVMRegressor Scaler "
     "TreeEnsemble TreeEnsembleClassifier TreeEnsembleRegressor ZipMap "},
    {"ai.onnx.preview",
     "FlexAttention "},
    {"ai.onnx.preview.training",
     "Adagrad Adam Gradient Momentum "},
    {"com.microsoft",
     "AllGather AllReduce AllToAll Attention AttnLSTM BeamSearch BiasAdd BiasDropout BiasGelu BiasSoftmax "
     "BiasSplitGelu BifurcationDetector BitmaskBiasDropout BitmaskDropout BranchwiseRMSNorm CDist "
     "CausalConvWithState ComplexMul ComplexMulConj ConvTransposeWithDynamicPads CropAndResize "
     "DecoderAttention DecoderMaskedMultiHeadAttention DecoderMaskedSelfAttention DequantizeBFP "
     "DequantizeLinear DequantizeWithOrder DynamicQuantizeLSTM DynamicQuantizeMatMul DynamicSparseAttention "
     "DynamicTimeWarping EmbedLayerNormalization EngramGate ExpandDims FastGelu FusedConv FusedGemm "
     "FusedMatMul FusedMatMulActivation GatedAdd GatedDeltaNet GatedRMSNorm GatedRelativePositionBias "
     "GatherBlockQuantized GatherND Gelu GemmFastGelu GemmFloat8 GemmaRotaryEmbedding GreedySearch GridSample "
     "GroupNorm GroupQueryAttention HyperConnectionPostMix HyperConnectionPreMix Inverse Irfft IsAllFinite "
     "LinearAttention LinearAttentionGate LongformerAttention MRotaryEmbedding MatMulBlockQuantizedFp4Weight "
     "MatMulBlockQuantizedFp8Weight MatMulBnb4 MatMulFpQ4 MatMulInteger16 MatMulIntegerToFloat MatMulNBits "
     "MatMulNBitsMlp MatMulNBitsQkv MaxpoolWithMask MoE MulInteger MultiHeadAttention "
     "MultiScaleDeformableAttnTRT MurmurHash3 NGramHashMapping NGramRepeatBlock "
     "NegativeLogLikelihoodLossInternal NhwcConv NhwcFusedConv NhwcMaxPool PackedAttention "
     "PackedMultiHeadAttention PackedSparseAttentionIndexer Pad PagedAttention PythonOp QAttention "
     "QEmbedLayerNormalization QGemm QLinearAdd QLinearAveragePool QLinearConcat QLinearConv "
     "QLinearGlobalAveragePool QLinearLeakyRelu QLinearMul QLinearReduceMean QLinearSigmoid QLinearSoftmax "
     "QLinearWhere QMoE QOrderedAttention QOrderedGelu QOrderedLayerNormalization QOrderedLongformerAttention "
     "QOrderedMatMul QuantizeBFP QuantizeLinear QuantizeWithOrder QuickGelu Range ReduceSumInteger "
     "RelativePositionBias RemovePadding RestorePadding Rfft RotaryEmbedding SampleOp Sampling ScaledSiLU "
     "SkipGroupNorm SkipLayerNormalization SkipSimplifiedLayerNormalization SoftmaxCrossEntropyLossInternal "
     "SparseAttention SparseAttentionIndexer SparsePagedAttention SparseToDenseMatMul Tokenizer TorchEmbedding "
     "TransposeMatMul Trilu UnfoldTensor Unique VarlenCausalConvWithState VarlenNGramHashMapping "
     "WhisperBeamSearch WordConvEmbedding "},
    {"com.microsoft.extensions",
     "AddSharedInput AudioDecoder BertTokenizer BertTokenizerDecoder BpeDecoder CLIPTokenizer DecodeImage "
     "DrawBoundingBoxes EncodeImage FastGelu GPT2Tokenizer HfBertTokenizer ImageDecoder MulMulSigmoid "
     "MulSharedInput MulSigmoid NegXPlus1 RaggedTensorToDense RaggedTensorToSparse RobertaTokenizer "
     "ScatterNDOfShape SentencepieceDecoder SentencepieceTokenizer SpmTokenizer StftNorm StringConcat "
     "StringECMARegexReplace StringEqual StringJoin StringLength StringLower StringMapping StringRegexReplace "
     "StringRegexSplitWithOffsets StringSplit StringStrip StringToHashBucket StringToHashBucketFast "
     "StringUpper Transpose2DCastFP16 Transpose2DCastFP32 "},
    {"com.microsoft.nchwc",
     "AveragePool Conv GlobalAveragePool GlobalMaxPool MaxPool ReorderInput ReorderOutput Upsample "},
    {"com.ms.internal.nhwc",
     "AveragePool BatchNormalization Conv ConvTranspose DepthToSpace GlobalAveragePool GlobalLpPool "
     "GlobalMaxPool GridSample InstanceNormalization LRN LpPool MaxPool MaxUnpool QLinearAveragePool "
     "QLinearConv QLinearConvTranspose Resize SpaceToDepth "},
    {"org.pytorch.aten",
     "_adaptive_avg_pool2d argmax avg_pool2d bitwise_or diagonal embedding max max_pool2d_with_indices min "
     "multinomial native_group_norm numpy_T unfold upsample_bicubic2d upsample_nearest1d upsample_nearest2d "
     "upsample_nearest3d "},
    {"trt",
     "BatchedNMSDynamic_TRT BatchedNMS_TRT DisentangledAttention_TRT EfficientNMS_ONNX_TRT EfficientNMS_TRT "
     "MultiScaleDeformableAttnTRT MultilevelCropAndResize_TRT PyramidROIAlign_TRT TRT_BlockDequantize "
     "TRT_BlockQuantize TRT_FP4DynamicQuantize TRT_FP8DequantizeLinear TRT_FP8QuantizeLinear "
     "TRT_INT4DequantizeLinear TRT_INT4QuantizeLinear TRT_MXFP8DequantizeLinear TRT_MXFP8DynamicQuantize "
     "TRT_MXFP8QuantizeLinear "},
    {"trt.plugins",
     "BatchedNMSDynamic_TRT BatchedNMS_TRT DisentangledAttention_TRT EfficientNMS_ONNX_TRT EfficientNMS_TRT "
     "MultiScaleDeformableAttnTRT MultilevelCropAndResize_TRT PyramidROIAlign_TRT TRT_BlockDequantize "
     "TRT_BlockQuantize TRT_FP4DynamicQuantize TRT_FP8DequantizeLinear TRT_FP8QuantizeLinear "
     "TRT_INT4DequantizeLinear TRT_INT4QuantizeLinear TRT_MXFP8DequantizeLinear TRT_MXFP8DynamicQuantize "
     "TRT_MXFP8QuantizeLinear "},
};
// clang-format on

}  // namespace symshape::detail
