/* The C interface, in C99. It stays compatible in binary.
 *
 * - A null pointer, an id or an index out of range gives SYMSHAPE_INVALID_ARGUMENT. Only options, `error`, `user`,
 *   an empty array and the argument of a _free function may be null.
 * - Before you pass a struct that has a `struct_size`, set that to its sizeof. In options, 0 means the default.
 * - What a call returns points into its handle or the model's bytes, and lives as long as they do.
 * - Free a footprint before its inference, and an inference or a folding before its model. An evaluator and a plan
 *   need neither once they are made.
 * - Threads may share a model, an evaluator, a plan, a footprint and finished rules. An inference or a folding
 *   serves one thread at a time.
 */
#ifndef SYMSHAPE_SYMSHAPE_H
#define SYMSHAPE_SYMSHAPE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "symshape/export.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Basics ---- */

typedef struct symshape_model symshape_model;
typedef struct symshape_tensor symshape_tensor;
typedef struct symshape_inference symshape_inference;
typedef struct symshape_evaluator symshape_evaluator;
typedef struct symshape_request symshape_request;
typedef struct symshape_footprint symshape_footprint;
typedef struct symshape_folding symshape_folding;
typedef struct symshape_plan symshape_plan;
typedef struct symshape_layout symshape_layout;
typedef struct symshape_rules symshape_rules;
typedef struct symshape_rule_context symshape_rule_context;

typedef int32_t symshape_status;
enum {
  SYMSHAPE_OK,
  SYMSHAPE_INVALID_ARGUMENT,
  SYMSHAPE_INVALID_MODEL,
  SYMSHAPE_LIMIT,         /**< The model is past one of the limits, which the message names. */
  SYMSHAPE_OUT_OF_MEMORY, /**< The allocator failed, or the memory limit was reached. */
  SYMSHAPE_IO,
  SYMSHAPE_CONTRADICTION, /**< The model's shapes contradict each other, so no run succeeds. */
  SYMSHAPE_REJECTED,      /**< The model does not accept these sizes. */
  SYMSHAPE_OVERFLOW       /**< A size does not fit in 64 bits. */
};

/** Why a call failed; "" if it did not. It may quote the model's names, which are untrusted bytes. */
typedef struct symshape_error {
  char message[512];
} symshape_error;

/** Bytes of a model, such as a name. No zero byte follows them: print them with "%.*s". */
typedef struct symshape_string {
  const char* data;
  size_t size;
} symshape_string;

/** A model numbers its graphs, nodes, values and attributes, each kind from 0. */
typedef uint32_t symshape_id;
#define SYMSHAPE_MAIN_GRAPH ((symshape_id)0)
#define SYMSHAPE_NONE ((symshape_id)0xFFFFFFFF)

typedef struct symshape_ids {
  const symshape_id* ids;
  size_t count;
} symshape_ids;

/** Gives blocks aligned to 8 bytes, or null. With it, the library never calls malloc. `release` may be null. */
typedef struct symshape_allocator {
  void* (*allocate)(void* user, size_t size);
  void (*release)(void* user, void* block, size_t size);
  void* user;
} symshape_allocator;

/** Element types are numbered as in TensorProto.DataType; 0 is unknown. This gives "float", "int64", or "?". */
SYMSHAPE_API const char* symshape_dtype_name(int32_t dtype);

/* ---- Models ---- */

typedef struct symshape_load_options {
  size_t struct_size;
  symshape_allocator allocator; /**< For the model and all that is made from it. By default, malloc and free. */
  size_t memory_limit;          /**< For a model, one inference and its evaluator, beside their handles: 2 GiB. */
  size_t max_graph_nesting;     /**< 100. */
  size_t max_type_nesting;      /**< 32. */
  size_t max_rank;              /**< 64. */
  /** Fills `out` from a file of external data, or returns false. Without it, such tensors have unknown elements. */
  bool (*read_external)(void* user, symshape_string path, uint64_t offset, void* out, size_t size);
  void* read_external_user;
} symshape_load_options;

/** Decodes a ModelProto. The bytes are not copied, and must stay unchanged until the model is freed. */
SYMSHAPE_API symshape_status symshape_model_load(const void* bytes, size_t size, const symshape_load_options* options,
                                                 symshape_model** model, symshape_error* error);
/** Reads the ONNX text syntax or protobuf's text format. A build can leave this out. */
SYMSHAPE_API symshape_status symshape_model_load_text(const char* text, size_t size,
                                                      const symshape_load_options* options, symshape_model** model,
                                                      symshape_error* error);
/** Maps a binary model. External data comes from its folder, unless `read_external` is set. A build can leave this out.
 */
SYMSHAPE_API symshape_status symshape_model_open(const char* path, const symshape_load_options* options,
                                                 symshape_model** model, symshape_error* error);
SYMSHAPE_API void symshape_model_free(symshape_model* model);

typedef struct symshape_model_info {
  size_t struct_size;
  size_t graph_count; /**< These count in subgraphs and functions too. */
  size_t node_count;
  size_t value_count;
  int64_t ir_version;
} symshape_model_info;

typedef struct symshape_graph_info {
  size_t struct_size;
  symshape_string name;
  symshape_ids nodes;  /**< Each comes after those whose outputs it uses. */
  symshape_ids inputs; /**< Some may be initializers too. */
  symshape_ids outputs;
  symshape_ids initializers;
} symshape_graph_info;

typedef struct symshape_node_info {
  size_t struct_size;
  symshape_string name;
  symshape_string op_type;
  symshape_string domain; /**< Empty for ai.onnx. */
  int64_t opset;
  symshape_id graph;
  symshape_id function_body; /**< The graph of the model's function that it calls, or SYMSHAPE_NONE. */
  symshape_ids inputs;       /**< An optional input or output that is left out is SYMSHAPE_NONE. */
  symshape_ids outputs;
  symshape_ids attributes;
} symshape_node_info;

/** Where in the exported program a node comes from. What the exporter did not store is empty, or 0. */
typedef struct symshape_source_info {
  size_t struct_size;
  symshape_string module_path;
  symshape_string file;
  int64_t line;
} symshape_source_info;

typedef struct symshape_value_info {
  size_t struct_size;
  symshape_string name;
  symshape_id graph;
  symshape_id producer;               /**< SYMSHAPE_NONE for inputs and initializers. */
  const symshape_tensor* initializer; /**< Null if it has none. */
} symshape_value_info;

typedef struct symshape_attribute_info {
  size_t struct_size;
  symshape_string name;
  symshape_string reference; /**< In a function's body: the caller's attribute that gives the value. */
  int32_t kind;              /**< Numbered as in AttributeProto.AttributeType. */
  size_t count;              /**< Of its items: 1 for the singular kinds, and 0 for a reference. */
  const int64_t* integers;   /**< Each of these three is null for other kinds. */
  const float* reals;
  const symshape_id* graphs;
} symshape_attribute_info;

typedef struct symshape_tensor_info {
  size_t struct_size;
  int32_t dtype;
  bool is_sparse;
  bool is_external;
  size_t rank;
  const int64_t* dims;
  const void* raw_data; /**< The elements, little-endian and not aligned, if the model's bytes hold them so. */
  int64_t byte_size;    /**< When dense and packed; -1 for strings, unknown types and impossible dims. */
} symshape_tensor_info;

SYMSHAPE_API symshape_status symshape_get_model(const symshape_model* model, symshape_model_info* info);
SYMSHAPE_API symshape_status symshape_get_graph(const symshape_model* model, symshape_id graph,
                                                symshape_graph_info* info);
SYMSHAPE_API symshape_status symshape_get_node(const symshape_model* model, symshape_id node, symshape_node_info* info);
SYMSHAPE_API symshape_status symshape_get_source(const symshape_model* model, symshape_id node,
                                                 symshape_source_info* info);
SYMSHAPE_API symshape_status symshape_get_value(const symshape_model* model, symshape_id value,
                                                symshape_value_info* info);
/** Looks in the main graph. A name that is not there gives SYMSHAPE_INVALID_ARGUMENT. */
SYMSHAPE_API symshape_status symshape_find_value(const symshape_model* model, const char* name, symshape_id* value);
SYMSHAPE_API symshape_status symshape_get_attribute(const symshape_model* model, symshape_id attribute,
                                                    symshape_attribute_info* info);
SYMSHAPE_API symshape_status symshape_get_attribute_string(const symshape_model* model, symshape_id attribute,
                                                           size_t index, symshape_string* string);
SYMSHAPE_API symshape_status symshape_get_attribute_tensor(const symshape_model* model, symshape_id attribute,
                                                           size_t index, const symshape_tensor** tensor);
SYMSHAPE_API symshape_status symshape_get_tensor(const symshape_model* model, const symshape_tensor* tensor,
                                                 symshape_tensor_info* info);
/** Copies the bytes that raw_data would hold, however the tensor is stored. `size` must be its byte_size. */
SYMSHAPE_API symshape_status symshape_read_tensor(const symshape_model* model, const symshape_tensor* tensor, void* out,
                                                  size_t size, symshape_error* error);

/** Its initializer, or what its Constant node gives; null for other values, and for value_string and value_strings. An
 * input's initializer is only its default. */
SYMSHAPE_API symshape_status symshape_constant_of(const symshape_model* model, symshape_id value,
                                                  const symshape_tensor** tensor);

typedef struct symshape_location_info {
  size_t struct_size;
  symshape_string path; /**< Relative to the model's folder. It is never absolute and never climbs out with "..". */
  uint64_t offset;
  uint64_t length; /**< The tensor's byte_size. A model that states another gives SYMSHAPE_INVALID_MODEL. */
} symshape_location_info;

/** Where an external tensor lies, so that you can map it. The file is not opened, so check its size. */
SYMSHAPE_API symshape_status symshape_get_location(const symshape_model* model, const symshape_tensor* tensor,
                                                   symshape_location_info* info, symshape_error* error);

/** A name that the node does not have gives SYMSHAPE_INVALID_ARGUMENT. */
SYMSHAPE_API symshape_status symshape_find_attribute(const symshape_model* model, symshape_id node, const char* name,
                                                     symshape_id* attribute);
/** An item of the node's attribute, singular or plural. If the node has no attribute of that name, it is the default:
 * that of the model's function which it calls, or of ai.onnx's schema at its opset. If there is no such item of that
 * kind, they give SYMSHAPE_INVALID_ARGUMENT and leave `item` as it is. */
SYMSHAPE_API symshape_status symshape_integer_attribute(const symshape_model* model, symshape_id node, const char* name,
                                                        size_t index, int64_t* item);
SYMSHAPE_API symshape_status symshape_real_attribute(const symshape_model* model, symshape_id node, const char* name,
                                                     size_t index, float* item);
SYMSHAPE_API symshape_status symshape_string_attribute(const symshape_model* model, symshape_id node, const char* name,
                                                       size_t index, symshape_string* item);

/* ---- Inference ---- */

/** A size for one of the inputs' symbols. */
typedef struct symshape_symbol_size {
  const char* name;
  int64_t size;
} symshape_symbol_size;

/** Replaces what the model declares for an input with dims such as "batch,3,h,w". */
typedef struct symshape_input_shape {
  const char* input;
  const char* dims;
} symshape_input_shape;

/** What a small input holds in every run, such as "1,3,h,w", "true" or "0.5". An identifier becomes a symbol. */
typedef struct symshape_input_value {
  const char* input;
  const char* elements;
} symshape_input_value;

/** On a conflict with a declared type, what is inferred wins; or it is an error; or declarations are not read; or what
 * is inferred wins, and declarations fill every gap. */
enum { SYMSHAPE_DECLARED_REFINE, SYMSHAPE_DECLARED_STRICT, SYMSHAPE_DECLARED_IGNORE, SYMSHAPE_DECLARED_TRUST };

/** A run is whatever ONNX Runtime or the specification runs, with the former's shapes; or only what the latter does. */
enum { SYMSHAPE_SEMANTICS_RUNTIME, SYMSHAPE_SEMANTICS_SPECIFICATION };

/** What it points to is needed only during symshape_infer(). */
typedef struct symshape_options {
  size_t struct_size;
  const symshape_symbol_size* sizes; /**< Fixes symbols to sizes. */
  size_t size_count;
  const symshape_input_shape* input_shapes;
  size_t input_shape_count;
  const char* const* assumptions; /**< Conditions on the symbols, such as "past >= 0". */
  size_t assumption_count;
  const symshape_rules* rules;
  const char* symbol_prefix; /**< Starts the names of opaque symbols. */
  int32_t declared;          /**< A SYMSHAPE_DECLARED_ constant. */
  bool keep_output_names;    /**< Write the names that the outputs declare for their dims, in place of formulas. */
  bool auto_merge;           /**< Assume that two symbolic sizes which meet in a broadcast are equal. */
  bool guess_output_rank;    /**< Assume that an unknown operator's outputs have its first input's rank and type. */
  size_t max_rank;           /**< 64. Past one of these limits, a size or a rank stays unknown. */
  size_t max_nesting;        /**< Of subgraphs and function calls: 128. */
  size_t max_node_visits;    /**< In subgraphs and functions, beyond 16 for each node: 200,000. */
  size_t max_formula_terms;  /**< In one sum: 64. */
  size_t max_formula_size;   /**< Numbers and symbols in one formula: 4,096. */
  int64_t int_max;           /**< The largest size of a symbol: 2^31 - 1. */
  int32_t semantics;         /**< A SYMSHAPE_SEMANTICS_ constant. */
  int32_t allow_empty;       /**< Unless it is 0, every symbol may be 0. */
  const symshape_input_value* input_values;
  size_t input_value_count;
} symshape_options;

/** Infers every value's type. A contradiction is no failure of this call: see symshape_inference_status(). */
SYMSHAPE_API symshape_status symshape_infer(const symshape_model* model, const symshape_options* options,
                                            symshape_inference** inference, symshape_error* error);
SYMSHAPE_API void symshape_inference_free(symshape_inference* inference);
/** SYMSHAPE_CONTRADICTION, with the first error, if no run can succeed. The diagnostics have the others. */
SYMSHAPE_API symshape_status symshape_inference_status(const symshape_inference* inference, symshape_error* error);

/** Passes the model with the inferred types to `write`, piece by piece. That returns false to stop with SYMSHAPE_IO. */
SYMSHAPE_API symshape_status symshape_write(const symshape_inference* inference,
                                            bool (*write)(void* user, const void* bytes, size_t size), void* user,
                                            symshape_error* error);
/**
 * The same, into a file that appears whole or not at all. SYMSHAPE_INVALID_ARGUMENT if the path leads to the model's
 * external data, and SYMSHAPE_IO if the model's file was changed in place. A build can leave this out.
 */
SYMSHAPE_API symshape_status symshape_save(const symshape_inference* inference, const char* path,
                                           symshape_error* error);

/* ---- Types and formulas ---- */

/** Both are passed by value, and live as long as their inference. All zeros means unknown. */
typedef struct symshape_type {
  const void* internal;
} symshape_type;
typedef struct symshape_expr {
  const void* internal;
} symshape_expr;

enum {
  SYMSHAPE_TYPE_UNKNOWN,
  SYMSHAPE_TYPE_TENSOR,
  SYMSHAPE_TYPE_SPARSE_TENSOR,
  SYMSHAPE_TYPE_SEQUENCE,
  SYMSHAPE_TYPE_OPTIONAL,
  SYMSHAPE_TYPE_MAP
};

typedef struct symshape_type_info {
  size_t struct_size;
  int32_t kind;  /**< A SYMSHAPE_TYPE_ constant. */
  int32_t dtype; /**< Of a tensor's elements, or of a map's keys. */
  bool has_rank;
  bool is_exact; /**< The element type and the rank are known, and every dim is a closed form. */
  size_t rank;
  symshape_type element; /**< What a sequence, an optional or a map holds. */
} symshape_type_info;

typedef struct symshape_expr_info {
  size_t struct_size;
  bool is_known;
  bool is_closed; /**< Known, and free of opaque symbols. */
  bool is_constant;
  int64_t value; /**< Of a constant. */
} symshape_expr_info;

/** Unknown for a value in a function, or in a branch that never runs. */
SYMSHAPE_API symshape_status symshape_type_of(const symshape_inference* inference, symshape_id value,
                                              symshape_type* type);
SYMSHAPE_API symshape_status symshape_get_type(symshape_type type, symshape_type_info* info);
SYMSHAPE_API symshape_status symshape_get_dim(symshape_type type, size_t axis, symshape_expr* dim);
/** As in "float[batch, 3, (height + 1) // 2]". */
SYMSHAPE_API symshape_status symshape_type_text(const symshape_inference* inference, symshape_type type,
                                                const char** text);
/** The elements of an integer or boolean tensor of up to 128, in row-major order; a boolean is 0 or 1. It gives their
 * count, and as many as fit. Some may be unknown, and if all are the count is 0. */
SYMSHAPE_API symshape_status symshape_elements_of(const symshape_inference* inference, symshape_id value,
                                                  symshape_expr* elements, size_t capacity, size_t* count);
SYMSHAPE_API symshape_status symshape_get_expr(symshape_expr expr, symshape_expr_info* info);
/** A Python integer expression, or "?" if unknown. The spelling may improve between releases. */
SYMSHAPE_API const char* symshape_expr_text(symshape_expr expr);

/** Arithmetic on formulas of one inference, as in Python. An unknown operand gives an unknown result. */
SYMSHAPE_API symshape_expr symshape_add(symshape_expr a, symshape_expr b);
SYMSHAPE_API symshape_expr symshape_subtract(symshape_expr a, symshape_expr b);
SYMSHAPE_API symshape_expr symshape_multiply(symshape_expr a, symshape_expr b);
SYMSHAPE_API symshape_expr symshape_floor_div(symshape_expr a, symshape_expr b);
SYMSHAPE_API symshape_expr symshape_mod(symshape_expr a, symshape_expr b);
SYMSHAPE_API symshape_expr symshape_min(symshape_expr a, symshape_expr b);
SYMSHAPE_API symshape_expr symshape_max(symshape_expr a, symshape_expr b);

/** A formula as Python would read its text: "2*a - b" is subtract(multiply(2, a), b). It is passed by value, and lives
 * as long as its inference. The operations are on exact integers, so a part may exceed 64 bits where the whole does
 * not. */
typedef struct symshape_tree {
  const void* internal;
} symshape_tree;

enum {
  SYMSHAPE_TREE_UNKNOWN,  /**< Of an unknown formula. No operand is ever of this kind. */
  SYMSHAPE_TREE_CONSTANT, /**< It may be negative. */
  SYMSHAPE_TREE_SYMBOL,
  SYMSHAPE_TREE_NEGATE, /**< One operand. */
  SYMSHAPE_TREE_ADD,    /**< Two operands, as for the next four. */
  SYMSHAPE_TREE_SUBTRACT,
  SYMSHAPE_TREE_MULTIPLY,
  SYMSHAPE_TREE_FLOOR_DIV, /**< Rounds down, unlike C's `/`. */
  SYMSHAPE_TREE_MOD,       /**< Takes the divisor's sign, unlike C's `%`. */
  SYMSHAPE_TREE_MIN,       /**< Two operands or more, as for the next. */
  SYMSHAPE_TREE_MAX
};

typedef struct symshape_tree_info {
  size_t struct_size;
  int32_t kind; /**< A SYMSHAPE_TREE_ constant. */
  size_t operand_count;
  /** The constant or the symbol; unknown for other kinds. symshape_expr_text() gives a symbol's name, and
   * symshape_get_expr() a constant's value. Past 64 bits a constant has only its text. */
  symshape_expr leaf;
} symshape_tree_info;

SYMSHAPE_API symshape_status symshape_tree_of(symshape_expr expr, symshape_tree* tree);
SYMSHAPE_API symshape_status symshape_get_tree(symshape_tree tree, symshape_tree_info* info);
SYMSHAPE_API symshape_status symshape_get_operand(symshape_tree tree, size_t index, symshape_tree* operand);

/** left == right, left != right, and left <= right. */
enum { SYMSHAPE_COMPARISON_EQUAL, SYMSHAPE_COMPARISON_UNEQUAL, SYMSHAPE_COMPARISON_AT_MOST };

typedef struct symshape_comparison {
  symshape_expr left;
  int32_t kind; /**< A SYMSHAPE_COMPARISON_ constant. */
  symshape_expr right;
} symshape_comparison;

/* ---- What a runtime must run ---- */

/** What a node's outputs depend on. The first that fits counts. */
enum {
  SYMSHAPE_ROLE_CONSTANT, /**< It has only constant inputs, and gives the same outputs in every run. */
  SYMSHAPE_ROLE_SIZES,    /**< It computes from constants and from tensors' shapes alone. */
  SYMSHAPE_ROLE_VIEW,     /**< Its output is its first input's bytes under another shape. */
  SYMSHAPE_ROLE_COMPUTE   /**< Anything else, and any node in a function. */
};

/** Gives a SYMSHAPE_ROLE_ constant. */
SYMSHAPE_API symshape_status symshape_role_of(const symshape_inference* inference, symshape_id node, int32_t* role);
/** False for a branch or a loop's body that no successful run enters, and for the graphs inside it. */
SYMSHAPE_API symshape_status symshape_may_run(const symshape_inference* inference, symshape_id graph, bool* may_run);

/* ---- The report ---- */

typedef struct symshape_report_info {
  size_t struct_size;
  size_t symbol_count; /**< The inputs' symbols, then the opaque ones. */
  size_t requirement_count;
  size_t assumption_count;
  size_t unknown_count;
  size_t diagnostic_count; /**< Errors, then warnings. */
} symshape_report_info;

typedef struct symshape_symbol_info {
  size_t struct_size;
  const char* name;
  symshape_expr expr;
  symshape_expr low; /**< Bounds over the inputs' symbols. `high` is unknown if there is none. */
  symshape_expr high;
  const char* cause; /**< Why it has no closed form. Null for a size of an input. */
} symshape_symbol_info;

/** A line of the report. */
typedef struct symshape_finding {
  size_t struct_size;
  symshape_id node;    /**< The one that it comes from, or SYMSHAPE_NONE. */
  bool is_error;       /**< A diagnostic that is no mere warning. */
  bool is_conditional; /**< A requirement or assumption that binds only if its node runs, and is not checked. */
  const char* text;
} symshape_finding;

SYMSHAPE_API symshape_status symshape_get_report(const symshape_inference* inference, symshape_report_info* info);
SYMSHAPE_API symshape_status symshape_get_symbol(const symshape_inference* inference, size_t index,
                                                 symshape_symbol_info* info);
/** What the conditions make of an input's symbol: a constant if it can take only one size, a formula over the others if
 * it follows from them, and otherwise the symbol. Unknown for an opaque one. */
SYMSHAPE_API symshape_status symshape_determined_size(const symshape_inference* inference, size_t index,
                                                      symshape_expr* size);
/** A condition on the inputs' sizes without which the model fails, as a Python expression. */
SYMSHAPE_API symshape_status symshape_get_requirement(const symshape_inference* inference, size_t index,
                                                      symshape_finding* finding);
/** Something that the results rest on, and that the model does not guarantee. */
SYMSHAPE_API symshape_status symshape_get_assumption(const symshape_inference* inference, size_t index,
                                                     symshape_finding* finding);
/** A root cause of unknown sizes, ranks or element types. */
SYMSHAPE_API symshape_status symshape_get_unknown(const symshape_inference* inference, size_t index,
                                                  symshape_finding* finding);
/** A condition on the inputs' sizes that would decide that unknown if it were assumed; "" if none is known. */
SYMSHAPE_API symshape_status symshape_deciding_condition(const symshape_inference* inference, size_t index,
                                                         const char** condition);
SYMSHAPE_API symshape_status symshape_get_diagnostic(const symshape_inference* inference, size_t index,
                                                     symshape_finding* finding);

/** A requirement is met if one of these comparisons holds. It gives their count, and as many as fit. */
SYMSHAPE_API symshape_status symshape_requirement_alternatives(const symshape_inference* inference, size_t index,
                                                               symshape_comparison* alternatives, size_t capacity,
                                                               size_t* count);
/** The same for an assumption. It has none for a type, or for the default range, which the symbols' bounds give. */
SYMSHAPE_API symshape_status symshape_assumption_alternatives(const symshape_inference* inference, size_t index,
                                                              symshape_comparison* alternatives, size_t capacity,
                                                              size_t* count);

/** Later releases may add kinds. */
enum {
  SYMSHAPE_DIAGNOSTIC_MALFORMED,   /**< A node's attributes, or the number or the ranks of its operands, are wrong. */
  SYMSHAPE_DIAGNOSTIC_TYPE,        /**< A value has the wrong element type, or is the wrong kind of container. */
  SYMSHAPE_DIAGNOSTIC_SIZES,       /**< No sizes meet what a node requires. */
  SYMSHAPE_DIAGNOSTIC_DECLARATION, /**< A declared type conflicts with the inferred one. */
  SYMSHAPE_DIAGNOSTIC_SUBGRAPH,    /**< A branch or a loop's body fails whenever it runs. */
  SYMSHAPE_DIAGNOSTIC_OPSET,       /**< The rules of another opset were used than the model names. */
  SYMSHAPE_DIAGNOSTIC_RUNTIME      /**< The specification allows these sizes, but ONNX Runtime refuses them. */
};

/** Gives a SYMSHAPE_DIAGNOSTIC_ constant. */
SYMSHAPE_API symshape_status symshape_diagnostic_kind(const symshape_inference* inference, size_t index, int32_t* kind);

/* ---- Where a dim's formula comes from ---- */

/** Later releases may add kinds. */
enum {
  SYMSHAPE_DERIVATION_DIM,     /**< The formula is the value's dim at `position`. */
  SYMSHAPE_DERIVATION_ELEMENT, /**< It is the value's element at `position`, in row-major order. */
  SYMSHAPE_DERIVATION_OPAQUE,  /**< It is the symbol of index `position`. The value is SYMSHAPE_NONE. */
  SYMSHAPE_DERIVATION_PINNED   /**< The node requires the input's dim at `position` to be the formula. */
};

/** A place where a formula starts or changes. */
typedef struct symshape_derivation {
  int32_t kind;     /**< A SYMSHAPE_DERIVATION_ constant. */
  symshape_id node; /**< SYMSHAPE_NONE for an input or an initializer. */
  symshape_id value;
  size_t position;
  symshape_expr formula;
} symshape_derivation;

typedef struct symshape_explanation_info {
  size_t struct_size;
  size_t step_count;
  bool is_complete; /**< If not, the array was too short, and holds the steps nearest the value. */
} symshape_explanation_info;

/** Traces a dim back to the inputs. `steps` gets the places that changed it, in the order in which the model runs. */
SYMSHAPE_API symshape_status symshape_explain(const symshape_inference* inference, symshape_id value, size_t axis,
                                              symshape_derivation* steps, size_t capacity,
                                              symshape_explanation_info* info, symshape_error* error);

/* ---- Concrete shapes for each request ---- */

typedef struct symshape_evaluator_info {
  size_t struct_size;
  size_t buffer_size;  /**< The elements that a request's buffer needs. */
  symshape_ids inputs; /**< The main graph's inputs that have no initializer. */
} symshape_evaluator_info;

typedef struct symshape_shape {
  const int64_t* dims;
  size_t rank;
} symshape_shape;

/** A size is unknown if it needs a symbol that is unset or has no bound. Without a closed form it is an upper bound. */
enum { SYMSHAPE_SIZE_UNKNOWN, SYMSHAPE_SIZE_EXACT, SYMSHAPE_SIZE_AT_MOST };

typedef struct symshape_size {
  int32_t kind; /**< A SYMSHAPE_SIZE_ constant. */
  int64_t value;
} symshape_size;

/** Describes the dims or the elements that a call gave. */
typedef struct symshape_size_list {
  int32_t kind; /**< The least certain of their SYMSHAPE_SIZE_ kinds. One that is unknown is given as -1. */
  size_t count; /**< Of all, even if fewer fit. */
} symshape_size_list;

SYMSHAPE_API symshape_status symshape_evaluator_create(const symshape_inference* inference,
                                                       symshape_evaluator** evaluator, symshape_error* error);
SYMSHAPE_API void symshape_evaluator_free(symshape_evaluator* evaluator);
SYMSHAPE_API symshape_status symshape_get_evaluator(const symshape_evaluator* evaluator, symshape_evaluator_info* info);

/** Takes a shape for each input, and gives SYMSHAPE_REJECTED unless the model accepts them. It allocates nothing: the
 * request lies in the buffer, until that is used again. */
SYMSHAPE_API symshape_status symshape_evaluate(const symshape_evaluator* evaluator, const symshape_shape* shapes,
                                               size_t shape_count, int64_t* buffer, size_t buffer_size,
                                               const symshape_request** request, symshape_error* error);
/** The same, from sizes of symbols. Some may stay unset; a condition that needs one is skipped. */
SYMSHAPE_API symshape_status symshape_evaluate_sizes(const symshape_evaluator* evaluator,
                                                     const symshape_symbol_size* sizes, size_t size_count,
                                                     int64_t* buffer, size_t buffer_size,
                                                     const symshape_request** request, symshape_error* error);
/** The same, from shapes and from sizes for the symbols that no shape gives: the names in `input_values`. No request
 * sees what an input holds, so that it holds the numbers given there is for the caller to check. */
SYMSHAPE_API symshape_status symshape_evaluate_request(const symshape_evaluator* evaluator,
                                                       const symshape_shape* shapes, size_t shape_count,
                                                       const symshape_symbol_size* sizes, size_t size_count,
                                                       int64_t* buffer, size_t buffer_size,
                                                       const symshape_request** request, symshape_error* error);
/** Gives SYMSHAPE_INVALID_ARGUMENT unless the value is a tensor of known rank. */
SYMSHAPE_API symshape_status symshape_request_rank(const symshape_request* request, symshape_id value, size_t* rank);
SYMSHAPE_API symshape_status symshape_request_dim(const symshape_request* request, symshape_id value, size_t axis,
                                                  symshape_size* size);
/** All of the dims, as far as they fit. It fails as symshape_request_rank() does. */
SYMSHAPE_API symshape_status symshape_request_dims(const symshape_request* request, symshape_id value, int64_t* dims,
                                                   size_t capacity, symshape_size_list* list);
/** The elements of a size tensor, as far as they fit, in row-major order; a boolean is 0 or 1. It is an output of a
 * node of SYMSHAPE_ROLE_SIZES whose elements all have formulas. Any other value gives SYMSHAPE_INVALID_ARGUMENT. */
SYMSHAPE_API symshape_status symshape_request_elements(const symshape_request* request, symshape_id value,
                                                       int64_t* elements, size_t capacity, symshape_size_list* list);
/** `index` is as for symshape_get_symbol(). */
SYMSHAPE_API symshape_status symshape_request_symbol(const symshape_request* request, size_t index,
                                                     symshape_size* size);
/** Gives an opaque symbol the size that it has now that its node has run, so that all that depends on it becomes exact.
 * It writes to the request's buffer, and may be called again. SYMSHAPE_REJECTED outside the symbol's bounds. */
SYMSHAPE_API symshape_status symshape_request_set_symbol(const symshape_request* request, size_t index, int64_t size,
                                                         symshape_error* error);
/** The value of any formula of the request's inference, which must still live. It is exact or unknown, and may be
 * negative. */
SYMSHAPE_API symshape_status symshape_request_formula(const symshape_request* request, symshape_expr formula,
                                                      symshape_size* size);

/** Both are SYMSHAPE_NONE if something else is wrong, such as a rank, a constant dim or a symbol's range. */
typedef struct symshape_refusal_info {
  size_t struct_size;
  size_t requirement; /**< The index of the first that the sizes break, so that the model cannot run. */
  size_t assumption;  /**< Likewise. The model may run then, but the formulas do not hold. */
} symshape_refusal_info;

/** Says why an evaluation gave SYMSHAPE_REJECTED, from the buffer that it was given, until that is used again. */
SYMSHAPE_API symshape_status symshape_get_refusal(const symshape_evaluator* evaluator, const int64_t* buffer,
                                                  size_t buffer_size, symshape_refusal_info* info);

/** Which way a search tries first. */
enum { SYMSHAPE_PREFER_SMALLER, SYMSHAPE_PREFER_LARGER };

/** Fills `nearest`, which is as long as `sizes` and may be the same array, with the same symbols at accepted sizes.
 * The search is bounded, mends only requirements, and allocates nothing. If it finds none it fails as
 * symshape_evaluate_sizes() does, whose buffer it takes, and `nearest` stays as it was. */
SYMSHAPE_API symshape_status symshape_nearest_sizes(const symshape_evaluator* evaluator,
                                                    const symshape_symbol_size* sizes, size_t size_count,
                                                    int32_t prefer, int64_t* buffer, size_t buffer_size,
                                                    symshape_symbol_size* nearest, symshape_error* error);

/* ---- The numbers that a node's kernel needs ---- */

/** Threads may share it, and it may outlive its inference and its model. */
typedef struct symshape_parameters symshape_parameters;
typedef struct symshape_resolved symshape_resolved;

/** Of operators in ai.onnx, outside functions. Each is a list. Later releases may add more. */
enum {
  SYMSHAPE_PARAMETER_KERNEL_SHAPE, /**< Of convolutions and pools, one for each spatial axis, as are the next two. */
  SYMSHAPE_PARAMETER_STRIDES,
  SYMSHAPE_PARAMETER_DILATIONS,
  /** All beginnings, then all ends: of those spatial axes after auto_pad and output_shape, or of all of Pad's axes.
   * Some may be negative. */
  SYMSHAPE_PARAMETER_PADS,
  /** Of Slice, one for each of the input's axes, as are the next two. Both bounds count from the front and are clamped,
   * so a backward cut through element 0 ends at -1. */
  SYMSHAPE_PARAMETER_STARTS,
  SYMSHAPE_PARAMETER_ENDS,
  SYMSHAPE_PARAMETER_STEPS,
  SYMSHAPE_PARAMETER_SPLIT, /**< The length of each of Split's outputs. */
  SYMSHAPE_PARAMETER_PERM,  /**< Of Transpose. */
  SYMSHAPE_PARAMETER_AXIS,  /**< One number that is not negative. */
  /** None is negative. Those of reductions, Squeeze and Unsqueeze ascend without repeats, and a reduction that has none
   * does not reduce. */
  SYMSHAPE_PARAMETER_AXES
};

typedef struct symshape_parameters_info {
  size_t struct_size;
  size_t buffer_size; /**< The elements that symshape_resolve()'s buffer needs. */
} symshape_parameters_info;

SYMSHAPE_API symshape_status symshape_parameters_create(const symshape_inference* inference,
                                                        symshape_parameters** parameters, symshape_error* error);
SYMSHAPE_API void symshape_parameters_free(symshape_parameters* parameters);
SYMSHAPE_API symshape_status symshape_get_parameters(const symshape_parameters* parameters,
                                                     symshape_parameters_info* info);
/** It gives their count, and as many as fit; they live as long as the inference. SYMSHAPE_INVALID_ARGUMENT if the node
 * has no such parameter, or if a rank or the axes are unknown. */
SYMSHAPE_API symshape_status symshape_parameter_formulas(const symshape_parameters* parameters, symshape_id node,
                                                         int32_t parameter, symshape_expr* formulas, size_t capacity,
                                                         size_t* count);
/** The request must be of the same inference. It allocates nothing: the result lies in the buffer, until that is used
 * again. */
SYMSHAPE_API symshape_status symshape_resolve(const symshape_parameters* parameters, const symshape_request* request,
                                              int64_t* buffer, size_t buffer_size, const symshape_resolved** resolved,
                                              symshape_error* error);
/** SYMSHAPE_INVALID_ARGUMENT if the node has no such parameter, or if the request does not decide all of it. */
SYMSHAPE_API symshape_status symshape_resolved_parameter(const symshape_resolved* resolved, symshape_id node,
                                                         int32_t parameter, const int64_t** numbers, size_t* count);

/* ---- The memory that tensors take ---- */

/** Weights are the initializers and the outputs of Constant nodes, in every graph that may run. */
typedef struct symshape_footprint_info {
  size_t struct_size;
  int64_t weight_bytes;
  size_t weight_count;
  size_t unsized_weight_count; /**< Of those, the ones that `weight_bytes` leaves out, such as strings. */
  symshape_ids activations;    /**< The other values, in the order in which they come to life. */
} symshape_footprint_info;

/** The bytes of a value when it is dense and packed. */
typedef struct symshape_byte_count {
  symshape_expr formula; /**< Over the inputs' symbols. Unknown for strings, and where not even a bound is known. */
  bool is_bound;         /**< A size depends on contents, so this is the most that it can be. */
} symshape_byte_count;

/** The most bytes of activations that are live at once, when nodes run in order and no two values share memory. */
typedef struct symshape_peak_info {
  size_t struct_size;
  int64_t bytes;
  bool is_bound;        /**< It counts an upper bound, or lies in a subgraph, which may not run. */
  symshape_id node;     /**< The first at which it is reached. SYMSHAPE_NONE if the graph has none. */
  size_t live_count;    /**< The values that make it up. */
  size_t unsized_count; /**< Activations anywhere in the model that have no size, and are left out. */
} symshape_peak_info;

typedef struct symshape_live_value {
  symshape_id value;
  symshape_size bytes;
} symshape_live_value;

SYMSHAPE_API symshape_status symshape_footprint_create(const symshape_inference* inference,
                                                       symshape_footprint** footprint, symshape_error* error);
SYMSHAPE_API void symshape_footprint_free(symshape_footprint* footprint);
SYMSHAPE_API symshape_status symshape_get_footprint(const symshape_footprint* footprint, symshape_footprint_info* info);
/** Of a weight or an activation. */
SYMSHAPE_API symshape_status symshape_bytes_of(const symshape_footprint* footprint, symshape_id value,
                                               symshape_byte_count* bytes);
/** For a request of the same inference. `largest` gets the largest live values, up to `capacity` and `live_count`. */
SYMSHAPE_API symshape_status symshape_get_peak(const symshape_footprint* footprint, const symshape_request* request,
                                               symshape_live_value* largest, size_t capacity, symshape_peak_info* info,
                                               symshape_error* error);

/** The sizes that one of the inputs' symbols may have. Both ends are included. */
typedef struct symshape_symbol_range {
  const char* name;
  int64_t low;
  int64_t high;
} symshape_symbol_range;

/** A proven bound on the peak of every accepted request in the ranges. It counts as a use of the inference. */
SYMSHAPE_API symshape_status symshape_get_peak_in_ranges(const symshape_footprint* footprint,
                                                         const symshape_symbol_range* ranges, size_t range_count,
                                                         symshape_live_value* largest, size_t capacity,
                                                         symshape_peak_info* info, symshape_error* error);

/* ---- Folding the arithmetic on sizes out of a model ---- */

typedef struct symshape_fold_options {
  size_t struct_size;
  bool inline_functions; /**< Replace the calls of the model's functions by their bodies. */
  bool repair;           /**< Rewrite the constants that pin a dim which `input_shapes` frees. These are guesses. */
} symshape_fold_options;

typedef struct symshape_folding_info {
  size_t struct_size;
  /** The folded model and its inference, to look at. Both belong to the folding. They lack the large tensors' elements,
   * so write only through the folding. */
  const symshape_model* outline;
  const symshape_inference* inference;
  size_t nodes_before; /**< In the main graph and its subgraphs. Constant nodes do not count. */
  size_t nodes_after;
  size_t size_nodes_before; /**< Those of SYMSHAPE_ROLE_SIZES. */
  size_t size_nodes_after;
  size_t note_count;
  size_t leftover_count;
} symshape_folding_info;

/** Later releases may add kinds. */
enum {
  SYMSHAPE_NOTE_CONDITION,  /**< Nodes that are gone demanded this. The folded model stores it as an assumption. */
  SYMSHAPE_NOTE_ASSUMPTION, /**< The folded model rests on this, and does not show it. */
  SYMSHAPE_NOTE_GUESS,      /**< A constant that the repair rewrote. */
  SYMSHAPE_NOTE_PIN,        /**< A constant that keeps a freed dim to one size. */
  SYMSHAPE_NOTE_UNFINISHED  /**< Why a part was left as it is. */
};

typedef struct symshape_note_info {
  size_t struct_size;
  int32_t kind; /**< A SYMSHAPE_NOTE_ constant. */
  const char* text;
} symshape_note_info;

/** Later releases may add kinds. */
enum {
  SYMSHAPE_LEFTOVER_SYMBOLS,     /**< They compute sizes from the inputs' symbols, which `sizes` can fix. */
  SYMSHAPE_LEFTOVER_TENSOR,      /**< They build a tensor, such as a mask, whose shape follows such symbols. */
  SYMSHAPE_LEFTOVER_BRANCH,      /**< Such symbols choose the branch of an If. */
  SYMSHAPE_LEFTOVER_CONTENTS,    /**< A size or a branch depends on what a tensor holds. */
  SYMSHAPE_LEFTOVER_UNKNOWN,     /**< A rank or a size is unknown for another reason. */
  SYMSHAPE_LEFTOVER_CALL,        /**< Calls, which `inline_functions` would replace. */
  SYMSHAPE_LEFTOVER_NOT_INLINED, /**< Calls that it had to leave. */
  SYMSHAPE_LEFTOVER_OTHER
};

/** Nodes that are left for one reason: those that compute sizes, each If, and the calls of the model's functions. */
typedef struct symshape_leftover_info {
  size_t struct_size;
  int32_t kind;           /**< A SYMSHAPE_LEFTOVER_ constant. */
  symshape_id first_node; /**< Of the outline. */
  size_t node_count;      /**< Outside functions. */
  size_t cause;           /**< An index for symshape_get_unknown(), or SYMSHAPE_NONE. */
  const char* text;
} symshape_leftover_info;

/** Makes a model that gives the same outputs wherever the original runs, within the assumptions of symshape_infer()
 * with these options. It fails as that does, and with SYMSHAPE_CONTRADICTION. */
SYMSHAPE_API symshape_status symshape_fold(const symshape_model* model, const symshape_options* options,
                                           const symshape_fold_options* fold_options, symshape_folding** folding,
                                           symshape_error* error);
SYMSHAPE_API void symshape_folding_free(symshape_folding* folding);
/** SYMSHAPE_REJECTED if a repair left a dim pinned. The notes then say by what, and nothing can be written. */
SYMSHAPE_API symshape_status symshape_folding_status(const symshape_folding* folding, symshape_error* error);
SYMSHAPE_API symshape_status symshape_get_folding(const symshape_folding* folding, symshape_folding_info* info);
SYMSHAPE_API symshape_status symshape_get_note(const symshape_folding* folding, size_t index, symshape_note_info* info);
SYMSHAPE_API symshape_status symshape_get_leftover(const symshape_folding* folding, size_t index,
                                                   symshape_leftover_info* info);
/** For a node of the outline; SYMSHAPE_NONE if it is in none. One in a function gets that of a call which leads to it.
 */
SYMSHAPE_API symshape_status symshape_leftover_of(const symshape_folding* folding, symshape_id node, size_t* index);
/** The nodes of an operator, in subgraphs and in the functions that are still called too. It gives their count, and as
 * many as fit. The domain of ai.onnx is "". */
SYMSHAPE_API symshape_status symshape_count_remaining(const symshape_folding* folding, const char* domain,
                                                      const char* op_type, symshape_id* nodes, size_t capacity,
                                                      size_t* count);
/** As symshape_write(), for the folded model with its weights. */
SYMSHAPE_API symshape_status symshape_folding_write(const symshape_folding* folding,
                                                    bool (*write)(void* user, const void* bytes, size_t size),
                                                    void* user, symshape_error* error);
/** As symshape_save(). A build can leave this out. */
SYMSHAPE_API symshape_status symshape_folding_save(const symshape_folding* folding, const char* path,
                                                   symshape_error* error);

/* ---- The arithmetic that a run takes ---- */

/** It counts convolutions, matrix products, Einsum, attention and recurrent layers. Free it before its inference. */
typedef struct symshape_cost symshape_cost;

typedef struct symshape_cost_info {
  size_t struct_size;
  symshape_expr multiply_adds; /**< Of one run, over the inputs' symbols. Unknown if it is past the limits. */
  bool is_bound;               /**< Contents decide a size, a branch or a number of trips, so this is the most. */
  int64_t parameter_count;     /**< The weights' elements, but for those of int64, bool and string. */
  size_t node_count;
  size_t uncounted_count; /**< Nodes that may do much arithmetic, but are not in the total. */
} symshape_cost_info;

typedef struct symshape_node_cost {
  size_t struct_size;
  symshape_id node;
  bool is_bound;
  symshape_expr multiply_adds; /**< In a loop's body, of all trips. */
} symshape_node_cost;

SYMSHAPE_API symshape_status symshape_cost_create(const symshape_inference* inference, symshape_cost** cost,
                                                  symshape_error* error);
SYMSHAPE_API void symshape_cost_free(symshape_cost* cost);
SYMSHAPE_API symshape_status symshape_get_cost(const symshape_cost* cost, symshape_cost_info* info);
/** The costliest come first, at typical sizes. */
SYMSHAPE_API symshape_status symshape_get_node_cost(const symshape_cost* cost, size_t index, symshape_node_cost* info);
/** The node, and why it is not counted. */
SYMSHAPE_API symshape_status symshape_get_uncounted(const symshape_cost* cost, size_t index, symshape_finding* finding);

/* ---- A place for each value in one arena ---- */

/** Live values share no bytes; or a view lies where its input does; or an elementwise node may also overwrite an
 * operand that nothing reads afterwards. */
enum { SYMSHAPE_SHARE_NONE, SYMSHAPE_SHARE_VIEWS, SYMSHAPE_SHARE_IN_PLACE };

/** What it points to is needed only during symshape_plan_create(). */
typedef struct symshape_plan_options {
  size_t struct_size;
  const symshape_symbol_range* ranges; /**< With any, the offsets are fixed, and hold for all accepted sizes in them. */
  size_t range_count;
  int32_t sharing;   /**< A SYMSHAPE_SHARE_ constant. */
  int64_t alignment; /**< Of every offset; a power of two up to 2^20: 16. */
} symshape_plan_options;

typedef struct symshape_plan_info {
  size_t struct_size;
  size_t buffer_size; /**< The elements that a layout's buffer needs. 0 if the layout is fixed. */
  /** The nodes that a runtime runs for each request. Those of a subgraph come before its owner, and end with
   * SYMSHAPE_NONE, at which the subgraph's outputs are copied. */
  symshape_ids steps;
  size_t value_count;                  /**< Of the values that have room. */
  symshape_ids unsized_values;         /**< They need room, but their bytes have no bound, so they are left out. */
  const symshape_layout* fixed_layout; /**< Null unless the sizes are set, or have ranges. */
  symshape_byte_count arena;           /**< Its bytes in any request. The formula lives as long as the inference. */
} symshape_plan_info;

typedef struct symshape_planned_value {
  size_t struct_size;
  symshape_id value;
  symshape_id owner; /**< The first value that has its room: itself, unless it shares that. */
  size_t first_step; /**< It is live from this step to the last, both included. */
  size_t last_step;  /**< An output's is past the steps. */
} symshape_planned_value;

/** For a range of sizes, and while an opaque symbol is unset, `bytes` is the most that a value needs. Setting one moves
 * no offset, and changes no fixed layout. */
typedef struct symshape_place {
  int64_t offset;
  int64_t bytes;
} symshape_place;

/** Gives room to each input, and to each value that a runtime must store when it runs the nodes in order. What comes
 * from constants alone takes none, and nor does a size tensor whose elements a request gives. SYMSHAPE_REJECTED if the
 * model accepts no sizes in the ranges. */
SYMSHAPE_API symshape_status symshape_plan_create(const symshape_inference* inference,
                                                  const symshape_plan_options* options, symshape_plan** plan,
                                                  symshape_error* error);
SYMSHAPE_API void symshape_plan_free(symshape_plan* plan);
SYMSHAPE_API symshape_status symshape_get_plan(const symshape_plan* plan, symshape_plan_info* info);
/** They are numbered in the order in which they come to life. */
SYMSHAPE_API symshape_status symshape_get_planned_value(const symshape_plan* plan, size_t index,
                                                        symshape_planned_value* info);
/** The offsets for a request of the same inference; SYMSHAPE_REJECTED outside the ranges. It allocates nothing: the
 * layout lies in the plan if it is fixed, and otherwise in the buffer, which must not be the request's. */
SYMSHAPE_API symshape_status symshape_plan_layout(const symshape_plan* plan, const symshape_request* request,
                                                  int64_t* buffer, size_t buffer_size, const symshape_layout** layout,
                                                  symshape_error* error);
/** The arena's size, which is a multiple of the alignment. */
SYMSHAPE_API symshape_status symshape_layout_bytes(const symshape_layout* layout, int64_t* bytes);
/** Gives SYMSHAPE_INVALID_ARGUMENT for a value that takes no room. */
SYMSHAPE_API symshape_status symshape_layout_place(const symshape_layout* layout, symshape_id value,
                                                   symshape_place* place);

/** Passes `write` one freestanding C99 header, which checks a request's sizes and gives dims and that plan's offsets
 * without this library. `prefix` starts its names. With ranges, an unsized value gives SYMSHAPE_REJECTED. */
SYMSHAPE_API symshape_status symshape_generate_header(const symshape_inference* inference,
                                                      const symshape_plan_options* options, const char* prefix,
                                                      bool (*write)(void* user, const void* bytes, size_t size),
                                                      void* user, symshape_error* error);

/* ---- The operators that have a built-in rule ---- */

#define SYMSHAPE_EVERY_LATER_OPSET INT32_MAX

typedef struct symshape_operator_info {
  size_t struct_size;
  const char* domain;  /**< "" for ai.onnx. Both names live as long as the program. */
  const char* op_type; /**< In org.pytorch.aten, an ATen node's `operator` attribute. */
  int64_t first_opset;
  int64_t last_opset;           /**< It may be SYMSHAPE_EVERY_LATER_OPSET. */
  bool is_checked_by_execution; /**< If not, the rule follows the published definition alone. */
} symshape_operator_info;

/** Replaces an operator with the next one by domain and name, and one of zeros with the first. After the last it gives
 * SYMSHAPE_INVALID_ARGUMENT. */
SYMSHAPE_API symshape_status symshape_next_operator(symshape_operator_info* info);

/* ---- Rules for your own operators ---- */

typedef struct symshape_rule {
  size_t struct_size;
  const char* domain; /**< Null or "" for ai.onnx. The names are copied. */
  const char* op_type;
  void (*infer)(symshape_rule_context* context, void* user);
  void* user;
  int64_t first_opset; /**< 0 leaves that end open. */
  int64_t last_opset;
} symshape_rule;

/** They override built-in rules and the model's functions, and a later one an earlier one. `allocator` may be null. */
SYMSHAPE_API symshape_status symshape_rules_create(const symshape_allocator* allocator, symshape_rules** rules);
SYMSHAPE_API void symshape_rules_free(symshape_rules* rules);
SYMSHAPE_API symshape_status symshape_rules_add(symshape_rules* rules, const symshape_rule* rule,
                                                symshape_error* error);
/** Adds signatures, one a line: "vendor::Halve(T[b, c, w]) -> T[b, c, (w + 1) // 2]". */
SYMSHAPE_API symshape_status symshape_rules_add_text(symshape_rules* rules, const char* text, symshape_error* error);

/* These are for use inside a rule. One that finds the node malformed records the error, and one that needs an unknown
 * rank gives up on the node. Either still succeeds, with something harmless, and later writes are ignored. */

/** For symshape_get_node(). */
SYMSHAPE_API symshape_status symshape_rule_node(symshape_rule_context* context, symshape_id* node);
/** SYMSHAPE_NONE if the node has none of that name. In a function's body, a reference is resolved. */
SYMSHAPE_API symshape_status symshape_rule_attribute(symshape_rule_context* context, const char* name,
                                                     symshape_id* attribute);
/** The model that those ids belong to. */
SYMSHAPE_API symshape_status symshape_rule_model(symshape_rule_context* context, const symshape_model** model);
/** An absent input's type is unknown. */
SYMSHAPE_API symshape_status symshape_rule_input(symshape_rule_context* context, size_t input, symshape_type* type);
/** Demands this rank, which is 64 at most, and gives that many dims. */
SYMSHAPE_API symshape_status symshape_rule_dims(symshape_rule_context* context, size_t input, symshape_expr* dims,
                                                size_t rank);
/** The elements of a small integer input, each possibly unknown. It gives their count, and as many as fit. */
SYMSHAPE_API symshape_status symshape_rule_elements(symshape_rule_context* context, size_t input,
                                                    symshape_expr* elements, size_t capacity, size_t* count);
/** An integer as a formula. Like the next two, it gives an unknown one for a null context. */
SYMSHAPE_API symshape_expr symshape_rule_constant(symshape_rule_context* context, int64_t value);
/** A new size that depends on contents. Either bound may be unknown. */
SYMSHAPE_API symshape_expr symshape_rule_opaque(symshape_rule_context* context, symshape_expr low, symshape_expr high);
/** Records that the node runs only if the two sizes broadcast, and gives the result. */
SYMSHAPE_API symshape_expr symshape_rule_broadcast(symshape_rule_context* context, symshape_expr a, symshape_expr b);
/** Records that it runs only if a == b. */
SYMSHAPE_API symshape_status symshape_rule_require_equal(symshape_rule_context* context, symshape_expr a,
                                                         symshape_expr b);
/** Records that it runs only if a >= b. */
SYMSHAPE_API symshape_status symshape_rule_require_at_least(symshape_rule_context* context, symshape_expr a,
                                                            symshape_expr b);
/** Records that it runs only if one of the comparisons holds. If none can, `message` is the node's error. */
SYMSHAPE_API symshape_status symshape_rule_require_any(symshape_rule_context* context,
                                                       const symshape_comparison* alternatives, size_t count,
                                                       const char* message);
/** Makes an output a tensor of this shape. An unknown dim becomes an opaque symbol. */
SYMSHAPE_API symshape_status symshape_rule_set_shape(symshape_rule_context* context, size_t output, int32_t dtype,
                                                     const symshape_expr* dims, size_t rank);
/** The same, with its elements in row-major order, each possibly unknown. They are kept for an integer or boolean
 * tensor of constant dims and up to 128 elements, and it is the node's error if their count is not that tensor's. */
SYMSHAPE_API symshape_status symshape_rule_set_tensor(symshape_rule_context* context, size_t output, int32_t dtype,
                                                      const symshape_expr* dims, size_t rank,
                                                      const symshape_expr* elements, size_t count);
/** Makes it a tensor of unknown rank. */
SYMSHAPE_API symshape_status symshape_rule_set_dtype(symshape_rule_context* context, size_t output, int32_t dtype);
/** Gives it an input's type. */
SYMSHAPE_API symshape_status symshape_rule_set_type(symshape_rule_context* context, size_t output, symshape_type type);
/** Records an error. The node's name and its inputs' shapes are added. */
SYMSHAPE_API symshape_status symshape_rule_fail(symshape_rule_context* context, const char* message);

#ifdef __cplusplus
}
#endif

#endif
