#include "infer/semantics.hpp"

#ifndef SYMSHAPE_NO_ML
namespace symshape::test {
namespace {

std::string ml(std::string_view inputs, const std::string& node) { return y_of(17, inputs, "y = ai.onnx.ml." + node); }

std::string classified(std::string_view inputs, const std::string& node) {
  const Inferred model = graph_of(17, inputs, "y, z = ai.onnx.ml." + node);
  return model["y"] + " " + model["z"];
}

}  // namespace

TEST_CASE("classifiers") {
  const std::string plane =
      "LinearClassifier<coefficients = [1.0, 1.0], intercepts = [0.0], classlabels_ints = [0, 1]>(x)";
  CHECK(classified("float[n, 2] x", plane) == "int64[n] float[n, 2]");
  CHECK(classified("float[2] x", plane) == "int64[1] float[1, 2]");
  CHECK(graph_of(17, "float[n, f] x", "y, z = ai.onnx.ml." + plane).requirements() == "f <= 2");
  CHECK(graph_of(17, "float[n, f] x", "y, z = ai.onnx.ml." + plane, by_specification).requirements() == "f == 2");
  CHECK(classified("float[n, 2] x", R"(TreeEnsembleClassifier<classlabels_strings = ["a", "b", "c"]>(x))") ==
        "string[n] float[n, 3]");

  const std::string svm =
      "SVMClassifier<classlabels_ints = [0, 1, 2, 3], vectors_per_class = [1, 1, 1, 1], "
      "support_vectors = [1.0, 1.0, 1.0, 1.0]";
  CHECK(classified("float[n, 1] x", svm + ">(x)") == "int64[n] float[n, 6]");
  CHECK(classified("float[n, 1] x", svm + ", prob_a = [1.0]>(x)") == "int64[n] float[n, 4]");
}

TEST_CASE("regressors") {
  CHECK(ml("double[n, 1] x", "LinearRegressor<coefficients = [1.0, 2.0], targets = 2>(x)") == "float[n, 2]");
  CHECK(ml("float[n, 1] x", "SVMRegressor<coefficients = [1.0]>(x)") == "float[n, 1]");
  CHECK(ml("double[n, 2] x", "TreeEnsembleRegressor<n_targets = 3>(x)") == "float[n, 3]");
  CHECK(ml("double[n, 2] x", "TreeEnsemble<n_targets = 3, nodes_featureids = [1]>(x)") == "double[n, 3]");
}

TEST_CASE("features and labels") {
  CHECK(ml("float[n, 5] x, int64[2, k] i", "ArrayFeatureExtractor(x, i)") == "float[n, 2*k]");
  CHECK(ml("float[5] x, int64[k] i", "ArrayFeatureExtractor(x, i)") == "float[1, k]");
  CHECK(ml("float[n, 2] x, float[n, 3] w", "FeatureVectorizer<inputdimensions = [2, 3]>(x, w)") == "float[n, 5]");
  CHECK(ml("int64[n] x", "OneHotEncoder<cats_int64s = [4, 5, 6]>(x)") == "float[n, 3]");
  CHECK(ml("int64[n] x", "CategoryMapper(x)") == "string[n]");
  CHECK(ml("string[n] x", "LabelEncoder<values_floats = [1.0]>(x)") == "float[n]");
  CHECK(ml("int64[n, 2] x", "Scaler<scale = [1.0, 2.0]>(x)") == "float[n, 2]");
}

TEST_CASE("maps") {
  CHECK(ml("float[n, 2] x", "ZipMap<classlabels_int64s = [0, 1]>(x)") == "seq(map(int64, float[]))");
  CHECK(ml("map(int64, float) x", R"(CastMap<cast_to = "TO_INT64", map_form = "SPARSE", max_map = 4>(x))") ==
        "int64[1, 4]");
  CHECK(ml("map(int64, double) x", "DictVectorizer<int64_vocabulary = [1, 2, 3]>(x)") == "double[1, 3]");
}

TEST_CASE("malformed nodes of ai.onnx.ml") {
  check_error(17, "float[n, 2] x", "y = ai.onnx.ml.ZipMap(x)", "exactly one of");
  check_error(17, "float[n, 3] x", "y = ai.onnx.ml.ZipMap<classlabels_int64s = [0, 1]>(x)", "scores and labels");
  check_error(17, "float[n, 2, 2] x", "y = ai.onnx.ml.LinearRegressor(x)", "has rank 3");
  check_error(17, "float[n, 2] x", "y = ai.onnx.ml.TreeEnsemble<nodes_featureids = [2]>(x)", "number of features");
  check_error(17, "float[n] x", "y = ai.onnx.ml.CategoryMapper(x)", "string or int64");
  check_error(17, "float[n] x", "y = ai.onnx.ml.CastMap(x)", "must be a map");
}

TEST_CASE("ONNX Runtime overlooks spare coefficients and axes, and fills up missing rows") {
  const char* linear = "y = ai.onnx.ml.LinearRegressor<coefficients = [1.0, 1.0, 1.0]>(x)";
  check_only_runtime(17, "float[n, 2] x", linear, "float[n, 1]", "the numbers of weights");
  check_error(17, "float[n, 4] x", linear, "at most 3");
  check_only_runtime(
      17, "float[n, 1, 5] x",
      "y, z = ai.onnx.ml.LinearClassifier<coefficients = [1.0], intercepts = [0.0], classlabels_ints = [0, 1]>(x)",
      "int64[n]", "has rank 3");
  const char* joined = "y = ai.onnx.ml.FeatureVectorizer<inputdimensions = [3, 2]>(a, b)";
  CHECK(y_of(17, "float[n, 3] a, float[1, 2] b", joined) == "float[n, 5]");
  CHECK(specified_y_of(17, "float[n, 3] a, float[1, 2] b", joined) == "float[1, 5]");
  check_error(17, "float[2, 3] a, float[3, 2] b", joined, "rows");
  CHECK(contains(graph_of(17, "float[2, 3] x, int64[0] i", "y = ai.onnx.ml.ArrayFeatureExtractor(x, i)").warnings(),
                 "an empty list"));
}

}  // namespace symshape::test
#endif
