"""What the C types do not say. A new function needs a line here only if it breaks the API's pattern."""

# They decide who keeps borrowed weights alive, so each language writes them by hand.
HAND_WRITTEN = {"tw_executor_create", "tw_executor_create_experts", "tw_executor_create_shard"}

# Handles that remember the device of the `context` that made them. Each language writes their types by hand.
# One that is made of others of its kind takes over their device, and keeps alive whatever they borrow.
ON_A_DEVICE = {"tw_buffer", "tw_executor"}

# Failures become the language's own errors.
HIDDEN = {"tw_last_error"}

# For each function that takes a stream: the handle on whose device its buffers live, and those buffers.
# Every other buffer is host memory.
DEVICE_BUFFERS = {
    "tw_execute": ("executor", {"x", "y", "workspace"}),
    "tw_execute_experts": ("executor", {"x", "ids", "y", "workspace"}),
    "tw_execute_lookup": ("executor", {"ids", "y"}),
}

# Functions whose outputs other threads' calls write at the same time, so that a copy of one would lose their work.
SHARES_ITS_OUTPUTS = {"tw_execute_tasks"}

# The enumeration behind a 32-bit parameter, by its name. A `key` is found through the comments instead.
ENUM_OF_PARAMETER = {
    "a_format": "tw_format",
    "activation": "tw_activation",
    "b_format": "tw_format",
    "backend": "tw_tiling_backend",
    "element": "tw_element",
    "format": "tw_format",
    "input_type": "tw_element",
    "layout": "tw_packing_layout",
    "level": "tw_level",
    "limit": "tw_limit",
    "operand": "tw_operand",
    "orientation": "tw_orientation",
    "output_type": "tw_element",
    "status": "tw_status_code",
    "swizzle": "tw_swizzle",
    "unit": "tw_prefetch_unit",
    "weights": "tw_operand",
    "y_type": "tw_type",
}

# The enumeration behind a 32-bit result, by function.
ENUM_OF_RESULT = {"tw_element_find": "tw_element", "tw_format_at": "tw_format", "tw_format_find": "tw_format"}

# The enumeration behind a parameter `flags`, by the start of the function's name.
FLAGS_OF_PREFIX = {
    "tw_gguf_": "tw_executor_flag",
    "tw_plan_": "tw_executor_flag",
    "tw_tensor_core_": "tw_tensor_core_flag",
}
