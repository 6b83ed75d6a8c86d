// The ai.onnx.ml domain.
#include "rules/common.hpp"
#include "rules/members.hpp"

namespace symshape::detail {
namespace {

int64_t item_count(Context& op, Words attribute) {
  const AttributeRecord* found = op.find_attribute(attribute);
  return found ? static_cast<int64_t>(found->count) : 0;
}

struct Labels {
  DataType dtype;
  int64_t count;
};

// Labels come in one of two attributes, by their type.
Labels labels_of(Context& op, Words integers, Words strings) {
  const int64_t texts = item_count(op, strings);
  const int64_t numbers = item_count(op, integers);
  if ((texts > 0) == (numbers > 0))
    op.fail() << "exactly one of '" << integers << "' and '" << strings << "' is required";
  return texts > 0 ? Labels{DataType::string, texts} : Labels{DataType::int64, numbers};
}

struct Samples {
  Expr count;
  Expr features;
};

// A matrix has a sample in each row, and a vector is one sample.
Samples samples_of(Context& op, const Input& input) {
  if (!input.has_rank()) return {input.count(), {}};
  const Dims dims = input.dims_at_least(1);
  if (dims.size() > 2) input.fail() << "has rank " << dims.size() << ", but must have 1 or 2";
  return {dims.size() == 1 ? op.constant(1) : dims[0], dims[-1]};
}

// The attribute holds a number for each feature, `rows` times over.
void require_features(Context& op, Expr features, Words attribute, int64_t rows) {
  if (rows > 0) op.merge(features * rows, item_count(op, attribute), "the numbers of weights needed and given");
}

// ONNX Runtime overlooks spare ones.
void require_coefficients(Context& op, Expr features, int64_t rows) {
  if (op.by_specification()) return require_features(op, features, "coefficients", rows);
  op.require_at_most(features * rows, item_count(op, "coefficients"), "the number of weights needed");
}

void require_tested_features(Context& op, Expr features) {
  if (!op.has("nodes_featureids")) return;
  // A leaf tests nothing, whatever its entry says.
  const AttributeRecord* modes = op.find_attribute("nodes_modes");
  const std::span<const std::string_view> names = modes ? modes->strings() : std::span<const std::string_view>();
  int64_t highest = -1;
  size_t node = 0;
  for (const int64_t feature : op.attribute("nodes_featureids", AttributeKind::integers).integers()) {
    if (feature > highest && (node >= names.size() || names[node] != "LEAF")) highest = feature;
    ++node;
  }
  op.require_at_least(features, op.constant(highest) + 1, "the number of features");
}

void set_classes(Context& op, Expr samples, DataType label, int64_t scores) {
  op.output(0).set_dtype(label);
  // Both outputs have the same number of rows, even if it is unknown.
  const Expr rows = samples.known() ? samples : op.opaque(0, Expr());
  op.output(0).set_shape({rows});
  op.output(1).set_shape({rows, scores});
}

void linear_classifier(Context& op) {
  const Labels labels = labels_of(op, "classlabels_ints", "classlabels_strings");
  const Input input = op.input(0);
  const bool has_spare_axes = !op.by_specification() && input.type().dims.size() > 2;
  const Samples samples = has_spare_axes ? Samples{input.dim(0), input.dim(1)} : samples_of(op, input);
  op.attribute("coefficients", AttributeKind::reals);
  const int64_t planes = item_count(op, "intercepts");
  require_coefficients(op, samples.features, planes);
  // One plane between two classes gives a score for each.
  set_classes(op, samples.count, labels.dtype,
              planes == 0 || (planes == 1 && labels.count == 2) ? labels.count : planes);
}

void linear_regressor(Context& op) {
  const Samples samples = samples_of(op, op.input(0));
  const int64_t targets = op.positive("targets");
  if (op.has("coefficients")) require_coefficients(op, samples.features, targets);
  op.output(0).set_shape({samples.count, targets});
}

void svm_classifier(Context& op) {
  const Labels labels = labels_of(op, "classlabels_ints", "classlabels_strings");
  const Samples samples = samples_of(op, op.input(0));
  Expr vectors = op.constant(0);
  for (const Expr count : op.has("vectors_per_class") ? op.sizes("vectors_per_class") : op.dims())
    vectors = vectors + count;
  if (!vectors.is(0)) require_features(op, samples.features, "support_vectors", vectors.constant().value_or(0));
  // Without probabilities, support vectors give a score for each pair of classes.
  const bool scores_pairs = !vectors.is(0) && item_count(op, "prob_a") == 0 && labels.count > 2;
  const Expr pairs = floor_div(op.constant(labels.count) * (labels.count - 1), 2);
  set_classes(op, samples.count, labels.dtype, scores_pairs ? pairs.constant().value_or(0) : labels.count);
}

void svm_regressor(Context& op) {
  const Samples samples = samples_of(op, op.input(0));
  const int64_t vectors = op.integer("n_supports");
  if (vectors > 0) require_features(op, samples.features, "support_vectors", vectors);
  if (vectors == 0 && op.has("coefficients")) require_features(op, samples.features, "coefficients", 1);
  op.output(0).set_shape({samples.count, 1});
}

void tree_classifier(Context& op) {
  const Labels labels = labels_of(op, "classlabels_int64s", "classlabels_strings");
  const Samples samples = samples_of(op, op.input(0));
  require_tested_features(op, samples.features);
  set_classes(op, samples.count, labels.dtype, labels.count);
}

void tree_regressor(Context& op) {
  const Samples samples = samples_of(op, op.input(0));
  require_tested_features(op, samples.features);
  op.output(0).set_shape({samples.count, op.has("n_targets") ? op.constant(op.positive("n_targets")) : Expr()});
}

void array_feature_extractor(Context& op) {
  Dims dims = op.input(0).dims_at_least(1);
  const Input indices = op.input(1);
  op.require({equal(indices.count(), 0), less(indices.extent().high, dims[-1])}, "an index is past the last feature");
  op.runtime_needs({at_least(indices.count(), 1)}, "an empty list of indices");
  dims[-1] = indices.count();
  op.output(0).set_shape(dims.size() == 1 ? op.dims({1}) + dims : dims);
}

void feature_vectorizer(Context& op) {
  const Dims widths = op.sizes("inputdimensions");
  op.check(widths.size() == op.input_count(), "attribute 'inputdimensions' must have a value for each input");
  Expr rows;
  Expr total = op.constant(0);
  for (int64_t i = 0; i < widths.size(); ++i) {
    const Input input = op.input(i);
    const Expr own = input.type().dims.size() == 1 ? op.constant(1) : input.dim(0);
    // ONNX Runtime gives the first input's number of rows, and fills up the others with zeros.
    if (i == 0 || op.by_specification()) rows = op.merge(rows, own, "the numbers of rows");
    op.require_at_most(own, rows, "the number of a later input's rows");
    total = total + widths[i];
  }
  op.output(0).set_shape({rows, total});
}

void one_hot_encoder(Context& op) {
  const int64_t categories = labels_of(op, "cats_int64s", "cats_strings").count;
  op.output(0).set_shape(op.input(0).dims() + op.dims({categories}));
}

void scaler(Context& op) {
  same_shape(op);
  const int64_t count = item_count(op, "scale");
  const Input input = op.input(0);
  if (count > 1 && input.has_rank() && input.rank() <= 2) require_features(op, input.dim(-1), "scale", 1);
}

// Strings become integers, and integers strings.
void category_mapper(Context& op) {
  const DataType from = op.input(0).dtype();
  if (from == DataType::string) op.output(0).set_dtype(DataType::int64);
  if (from == DataType::int64) op.output(0).set_dtype(DataType::string);
  if (from != DataType::unknown && op.output(0).dtype() == DataType::unknown && op.output(0)) {
    op.input(0).fail(Diagnostic::Kind::type) << "must be string or int64";
  }
  same_shape(op);
}

void label_encoder(Context& op) {
  int64_t given = 0;
  for (const std::string_view name : {"values_floats", "values_int64s", "values_strings", "values_tensor"}) {
    if (!op.has(name)) continue;
    op.output(0).set_dtype(op.attribute_tensor(name).dtype());
    ++given;
  }
  op.check(given == 1, "exactly one of the attributes 'values_*' is required");
  same_shape(op);
}

const TypeNode& map_values(Context& op) {
  const TypeNode& type = op.input(0).type();
  if (type.kind != TypeKind::map && type.kind != TypeKind::unknown)
    op.input(0).fail(Diagnostic::Kind::type) << "must be a map";
  return type.is_container() ? *type.element : unknown_type;
}

void cast_map(Context& op) {
  constexpr DataType targets[] = {DataType::float32, DataType::string, DataType::int64};
  op.output(0).set_dtype(targets[op.choice("cast_to", {"TO_FLOAT", "TO_STRING", "TO_INT64"})]);
  map_values(op);
  const bool is_dense = op.choice("map_form", {"DENSE", "SPARSE"}) == 0;
  op.output(0).set_shape({1, is_dense ? op.opaque(0, Expr()) : op.constant(op.positive("max_map"))});
}

void dict_vectorizer(Context& op) {
  op.output(0).set_dtype(map_values(op).dtype);
  op.output(0).set_shape({1, labels_of(op, "int64_vocabulary", "string_vocabulary").count});
}

void zip_map(Context& op) {
  const Labels labels = labels_of(op, "classlabels_int64s", "classlabels_strings");
  const Samples samples = samples_of(op, op.input(0));
  op.merge(samples.features, labels.count, "the numbers of scores and labels");
  const TypeNode* map = op.types().container(TypeKind::map, op.types().tensor(DataType::float32, {}), labels.dtype);
  op.output(0).set(sequence_of(op, map, {.length = samples.count}, none));
}

constexpr Row ml_rows[] = {
    {"ArrayFeatureExtractor", 1, latest, "X Y -> $0", "", array_feature_extractor},
    {"Binarizer", 1, latest, "X -> $0", "", same_shape},
    {"CastMap", 1, latest, "X -> _", "cast_to='TO_FLOAT' map_form='DENSE' max_map=1", cast_map},
    {"CategoryMapper", 1, latest, "X -> _", "", category_mapper},
    {"DictVectorizer", 1, latest, "X -> _", "int64_vocabulary:ints string_vocabulary:strings", dict_vectorizer,
     Evidence::definition},
    {"FeatureVectorizer", 1, latest, "X+ -> float", "inputdimensions:ints", feature_vectorizer},
    {"Imputer", 1, latest, "X -> $0", "", same_shape},
    {"LabelEncoder", 1, 1, "X -> _", "", category_mapper},
    {"LabelEncoder", 2, 3, "X -> _", "values_floats:floats values_int64s:ints values_strings:strings", label_encoder},
    {"LabelEncoder", 4, latest, "X -> _",
     "values_floats:floats values_int64s:ints values_strings:strings values_tensor:tensor", label_encoder},
    {"LinearClassifier", 1, latest, "X -> _ float",
     "classlabels_ints:ints classlabels_strings:strings coefficients:floats intercepts:floats", linear_classifier},
    {"LinearRegressor", 1, latest, "X -> float", "coefficients:floats targets=1", linear_regressor},
    {"Normalizer", 1, latest, "X -> float", "", same_shape},
    {"OneHotEncoder", 1, latest, "X -> float", "cats_int64s:ints cats_strings:strings", one_hot_encoder},
    {"SVMClassifier", 1, latest, "X -> _ float",
     "classlabels_ints:ints classlabels_strings:strings prob_a:floats support_vectors:floats vectors_per_class:ints",
     svm_classifier},
    {"SVMRegressor", 1, latest, "X -> float", "coefficients:floats n_supports=0 support_vectors:floats", svm_regressor},
    {"Scaler", 1, latest, "X -> float", "scale:floats", scaler},
    {"TreeEnsemble", 5, latest, "X -> $0", "n_targets:int nodes_featureids:ints", tree_regressor},
    {"TreeEnsembleClassifier", 1, latest, "X -> _ float",
     "classlabels_int64s:ints classlabels_strings:strings nodes_featureids:ints nodes_modes:strings", tree_classifier},
    {"TreeEnsembleRegressor", 1, latest, "X -> float", "n_targets:int nodes_featureids:ints nodes_modes:strings",
     tree_regressor},
    {"ZipMap", 1, latest, "X -> _", "classlabels_int64s:ints classlabels_strings:strings", zip_map},
};

}  // namespace

constinit const Family ml_rules = family_of<ml_domain, ml_rows>();

}  // namespace symshape::detail
