<abi-corpus version='2.1' soname='libtilewright.so.0'>
  <elf-function-symbols>
    <elf-symbol name='tw_architecture_count' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_architecture_name' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_buffer_create' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_buffer_destroy' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_buffer_get' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_buffer_read' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_buffer_write' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_context_create' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_context_destroy' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_context_get' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_context_measure' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_context_text' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_dequantize' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_element_find' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_element_name' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_execute' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_execute_experts' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_execute_lookup' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_execute_tasks' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_execute_traced' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_executor_create' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_executor_create_experts' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_executor_create_shard' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_executor_destroy' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_executor_gate' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_executor_get' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_executor_join' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_executor_read' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_executor_with_bias' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_fast_division' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_float_to_half' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_format_at' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_format_bytes' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_format_count' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_format_find' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_format_get' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_format_name' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_fragment_column' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_fragment_gather' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_fragment_get' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_fragment_permutation' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_fragment_row' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_fragment_scatter' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_fragment_upcast_axes' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_geometry_check_address' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_geometry_create' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_geometry_create_default' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_geometry_destroy' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_geometry_fits' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_geometry_get' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_geometry_intensity' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_geometry_prefetch_distance' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_geometry_text' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_geometry_working_set' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_gguf_create_executor' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_gguf_create_experts' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_gguf_create_shard' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_gguf_destroy' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_gguf_entry_data' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_gguf_entry_find' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_gguf_entry_get' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_gguf_entry_integer' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_gguf_entry_name' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_gguf_entry_real' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_gguf_entry_text' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_gguf_get' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_gguf_open' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_gguf_tensor_data' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_gguf_tensor_find' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_gguf_tensor_get' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_gguf_tensor_name' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_gguf_tensor_size' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_half_to_float' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_last_error' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_level_get' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_lookup' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_matmul' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_matmul_experts' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_pack' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_packing_create' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_packing_destroy' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_packing_get' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_packing_index' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_partitioner_borders_crossed' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_partitioner_create' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_partitioner_destroy' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_partitioner_estimate' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_partitioner_export' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_partitioner_export_worker' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_partitioner_get' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_partitioner_iteration_get' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_partitioner_options_create' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_partitioner_options_destroy' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_partitioner_options_set' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_partitioner_options_set_weight' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_partitioner_tile_at' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_partitioner_tile_get' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_partitioner_tiles_covered' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_partitioner_worker_get' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_partitioner_workspace' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_plan_create' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_plan_create_for_shape' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_plan_destroy' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_plan_get' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_plan_load' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_plan_options_create' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_plan_options_destroy' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_plan_options_set' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_plan_options_set_kernel' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_plan_options_set_partitioner' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_plan_options_set_tiling' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_plan_partitioner' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_plan_tasks' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_plan_text' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_plan_tiling' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_plan_tune' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_q4k_matvec_create' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_q4k_matvec_destroy' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_q4k_matvec_get' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_q4k_matvec_intensity' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_q4k_matvec_parallel_rows' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_q4k_matvec_reference' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_q4k_matvec_row_offset' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_q4k_matvec_tiling' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_q4k_unpack_scales' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_quantize' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_scale_distribution_column' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_scale_distribution_create' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_scale_distribution_create_for' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_scale_distribution_destroy' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_scale_distribution_get' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_scale_distribution_output' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_scale_distribution_row' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_scale_distribution_slot' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_status_name' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_swizzle_bank_conflicts' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_swizzle_index' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_tensor_core_at' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_tensor_core_count' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_tensor_core_create' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_tensor_core_create_wgmma' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_tensor_core_destroy' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_tensor_core_execute' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_tensor_core_get' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_tensor_core_select' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_tensor_core_text' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_tile_index_a_offset' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_tile_index_b_offset' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_tile_index_c_offset' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_tile_index_create' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_tile_index_destroy' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_tile_index_get' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_tile_index_region' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_tiling_check_cache' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_tiling_create' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_tiling_create_preset' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_tiling_destroy' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_tiling_geometry' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_tiling_get' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_tiling_name' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_tiling_preset_count' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_tiling_preset_name' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_tiling_validate' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_unpack' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_unswizzle_index' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_version' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_workgroup_create' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_workgroup_destroy' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_workgroup_get' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_workgroup_region' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_workgroup_validate' version='TILEWRIGHT_0' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-function-symbols>
  <elf-variable-symbols>
    <elf-symbol name='tw_activation_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_buffer_key_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_context_key_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_context_text_key_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_cost_weight_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_element_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_estimate_key_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_executor_flag_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_executor_key_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_fast_division_key_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_format_key_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_format_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_fragment_key_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_geometry_key_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_gguf_entry_key_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_gguf_key_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_gguf_tensor_key_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_gguf_type_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_iteration_key_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_level_key_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_level_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_limit_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_locality_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_operand_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_orientation_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_output_tile_key_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_packing_key_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_packing_layout_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_partitioner_key_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_partitioner_option_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_plan_key_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_plan_option_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_plan_origin_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_plan_text_key_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_policy_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_prefetch_unit_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_q4k_matvec_key_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_q4k_size_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_reduction_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_region_key_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_role_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_scale_distribution_key_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_scale_regime_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_segment_column_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_status_code_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_swizzle_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_tensor_core_flag_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_tensor_core_key_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_tensor_core_text_key_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_tile_index_key_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_tiling_backend_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_tiling_key_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_type_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_worker_key_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_workgroup_key_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='tw_workspace_key_values' size='4' version='TILEWRIGHT_0' is-default-version='yes' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-variable-symbols>
  <abi-instr address-size='64' path='abi.c' language='LANG_C11'>
    <type-decl name='char' size-in-bits='8' id='a84c031d'/>
    <type-decl name='double' size-in-bits='64' id='a0eb0f08'/>
    <enum-decl name='tw_activation' id='96656a9a'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_ACTIVATION_SILU' value='0'/>
      <enumerator name='TW_ACTIVATION_GELU' value='1'/>
      <enumerator name='TW_ACTIVATION_GELU_TANH' value='2'/>
    </enum-decl>
    <enum-decl name='tw_buffer_key' id='8d25aa98'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_BUFFER_BYTES' value='0'/>
      <enumerator name='TW_BUFFER_ADDRESS' value='1'/>
    </enum-decl>
    <enum-decl name='tw_context_key' id='28175885'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_CONTEXT_UNITS' value='0'/>
      <enumerator name='TW_CONTEXT_MICRO_BYTES' value='1'/>
      <enumerator name='TW_CONTEXT_MIDI_BYTES' value='2'/>
      <enumerator name='TW_CONTEXT_MACRO_BYTES' value='3'/>
      <enumerator name='TW_CONTEXT_IS_GPU' value='4'/>
    </enum-decl>
    <enum-decl name='tw_context_text_key' id='8a3d7f9d'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_CONTEXT_DEVICE' value='0'/>
      <enumerator name='TW_CONTEXT_HARDWARE' value='1'/>
      <enumerator name='TW_CONTEXT_ISA' value='2'/>
    </enum-decl>
    <enum-decl name='tw_cost_weight' id='3cc2929c'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_COST_SEGMENT_START' value='0'/>
      <enumerator name='TW_COST_PARTIAL_WRITE' value='1'/>
      <enumerator name='TW_COST_PARTIAL_READ' value='2'/>
      <enumerator name='TW_COST_LONE_STEP' value='3'/>
    </enum-decl>
    <enum-decl name='tw_element' id='1b52f002'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_ELEMENT_F32' value='0'/>
      <enumerator name='TW_ELEMENT_F16' value='1'/>
      <enumerator name='TW_ELEMENT_BF16' value='2'/>
      <enumerator name='TW_ELEMENT_F64' value='3'/>
      <enumerator name='TW_ELEMENT_TF32' value='4'/>
      <enumerator name='TW_ELEMENT_E4M3' value='5'/>
      <enumerator name='TW_ELEMENT_E5M2' value='6'/>
      <enumerator name='TW_ELEMENT_E4M3_FNUZ' value='7'/>
      <enumerator name='TW_ELEMENT_E5M2_FNUZ' value='8'/>
      <enumerator name='TW_ELEMENT_I8' value='9'/>
      <enumerator name='TW_ELEMENT_I16' value='10'/>
      <enumerator name='TW_ELEMENT_I32' value='11'/>
    </enum-decl>
    <enum-decl name='tw_estimate_key' id='2ab2f058'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_ESTIMATE_TIME' value='0'/>
      <enumerator name='TW_ESTIMATE_WAVES' value='1'/>
      <enumerator name='TW_ESTIMATE_EFFICIENCY' value='2'/>
      <enumerator name='TW_ESTIMATE_DATA_PARALLEL_TIME' value='3'/>
    </enum-decl>
    <enum-decl name='tw_executor_flag' id='70016c86'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_EXECUTOR_BORROW' value='1'/>
      <enumerator name='TW_EXECUTOR_EXACT' value='2'/>
    </enum-decl>
    <enum-decl name='tw_executor_key' id='d7f1eaab'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_EXECUTOR_FORMAT' value='0'/>
      <enumerator name='TW_EXECUTOR_N' value='1'/>
      <enumerator name='TW_EXECUTOR_K' value='2'/>
      <enumerator name='TW_EXECUTOR_FLAGS' value='3'/>
      <enumerator name='TW_EXECUTOR_HELD_BYTES' value='4'/>
      <enumerator name='TW_EXECUTOR_EXPERTS' value='5'/>
    </enum-decl>
    <enum-decl name='tw_fast_division_key' id='7b6ade5a'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_FAST_DIVISION_MULTIPLIER' value='0'/>
      <enumerator name='TW_FAST_DIVISION_SHIFT' value='1'/>
      <enumerator name='TW_FAST_DIVISION_QUOTIENT' value='2'/>
      <enumerator name='TW_FAST_DIVISION_REMAINDER' value='3'/>
    </enum-decl>
    <enum-decl name='tw_format' id='cab04569'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_FORMAT_F32' value='0'/>
      <enumerator name='TW_FORMAT_F16' value='1'/>
      <enumerator name='TW_FORMAT_Q4_0' value='2'/>
      <enumerator name='TW_FORMAT_Q4_1' value='3'/>
      <enumerator name='TW_FORMAT_Q5_0' value='6'/>
      <enumerator name='TW_FORMAT_Q5_1' value='7'/>
      <enumerator name='TW_FORMAT_Q8_0' value='8'/>
      <enumerator name='TW_FORMAT_Q8_1' value='9'/>
      <enumerator name='TW_FORMAT_Q2_K' value='10'/>
      <enumerator name='TW_FORMAT_Q3_K' value='11'/>
      <enumerator name='TW_FORMAT_Q4_K' value='12'/>
      <enumerator name='TW_FORMAT_Q5_K' value='13'/>
      <enumerator name='TW_FORMAT_Q6_K' value='14'/>
      <enumerator name='TW_FORMAT_Q8_K' value='15'/>
      <enumerator name='TW_FORMAT_IQ2_XXS' value='16'/>
      <enumerator name='TW_FORMAT_IQ2_XS' value='17'/>
      <enumerator name='TW_FORMAT_IQ3_XXS' value='18'/>
      <enumerator name='TW_FORMAT_IQ1_S' value='19'/>
      <enumerator name='TW_FORMAT_IQ4_NL' value='20'/>
      <enumerator name='TW_FORMAT_IQ3_S' value='21'/>
      <enumerator name='TW_FORMAT_IQ2_S' value='22'/>
      <enumerator name='TW_FORMAT_IQ4_XS' value='23'/>
      <enumerator name='TW_FORMAT_I8' value='24'/>
      <enumerator name='TW_FORMAT_I16' value='25'/>
      <enumerator name='TW_FORMAT_I32' value='26'/>
      <enumerator name='TW_FORMAT_I64' value='27'/>
      <enumerator name='TW_FORMAT_F64' value='28'/>
      <enumerator name='TW_FORMAT_IQ1_M' value='29'/>
      <enumerator name='TW_FORMAT_BF16' value='30'/>
      <enumerator name='TW_FORMAT_TQ1_0' value='34'/>
      <enumerator name='TW_FORMAT_TQ2_0' value='35'/>
      <enumerator name='TW_FORMAT_MXFP4' value='39'/>
      <enumerator name='TW_FORMAT_NVFP4' value='40'/>
      <enumerator name='TW_FORMAT_Q1_0' value='41'/>
      <enumerator name='TW_FORMAT_Q2_0' value='42'/>
    </enum-decl>
    <enum-decl name='tw_format_key' id='458e9ee9'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_FORMAT_BLOCK_WEIGHTS' value='0'/>
      <enumerator name='TW_FORMAT_BLOCK_BYTES' value='1'/>
      <enumerator name='TW_FORMAT_CAN_DEQUANTIZE' value='2'/>
      <enumerator name='TW_FORMAT_CAN_QUANTIZE' value='3'/>
    </enum-decl>
    <enum-decl name='tw_fragment_key' id='3fedae36'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_FRAGMENT_ROWS' value='0'/>
      <enumerator name='TW_FRAGMENT_COLUMNS' value='1'/>
      <enumerator name='TW_FRAGMENT_ELEMENTS' value='2'/>
      <enumerator name='TW_FRAGMENT_COPIES' value='3'/>
      <enumerator name='TW_FRAGMENT_VALUES' value='4'/>
      <enumerator name='TW_FRAGMENT_UPCAST_AXES' value='5'/>
    </enum-decl>
    <enum-decl name='tw_geometry_key' id='e3b0e65a'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_GEOMETRY_M' value='0'/>
      <enumerator name='TW_GEOMETRY_N' value='1'/>
      <enumerator name='TW_GEOMETRY_K' value='2'/>
      <enumerator name='TW_GEOMETRY_ALIGNMENT' value='3'/>
      <enumerator name='TW_GEOMETRY_ELEMENTS' value='4'/>
      <enumerator name='TW_GEOMETRY_FLOPS' value='5'/>
      <enumerator name='TW_GEOMETRY_A_BYTES' value='6'/>
      <enumerator name='TW_GEOMETRY_B_BYTES' value='7'/>
      <enumerator name='TW_GEOMETRY_C_BYTES' value='8'/>
      <enumerator name='TW_GEOMETRY_Q4_K_ALIGNED' value='9'/>
      <enumerator name='TW_GEOMETRY_Q4_0_ALIGNED' value='10'/>
    </enum-decl>
    <enum-decl name='tw_gguf_entry_key' id='a4379464'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_GGUF_ENTRY_TYPE' value='0'/>
      <enumerator name='TW_GGUF_ENTRY_COUNT' value='1'/>
      <enumerator name='TW_GGUF_ENTRY_IS_ARRAY' value='2'/>
    </enum-decl>
    <enum-decl name='tw_gguf_key' id='051ad0bb'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_GGUF_VERSION' value='0'/>
      <enumerator name='TW_GGUF_PARTS' value='1'/>
      <enumerator name='TW_GGUF_TENSORS' value='2'/>
      <enumerator name='TW_GGUF_ENTRIES' value='3'/>
      <enumerator name='TW_GGUF_ALIGNMENT' value='4'/>
      <enumerator name='TW_GGUF_FILE_BYTES' value='5'/>
    </enum-decl>
    <enum-decl name='tw_gguf_tensor_key' id='d08cd795'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_GGUF_TENSOR_FORMAT' value='0'/>
      <enumerator name='TW_GGUF_TENSOR_RANK' value='1'/>
      <enumerator name='TW_GGUF_TENSOR_K' value='2'/>
      <enumerator name='TW_GGUF_TENSOR_N' value='3'/>
      <enumerator name='TW_GGUF_TENSOR_MATRICES' value='4'/>
      <enumerator name='TW_GGUF_TENSOR_BYTES' value='5'/>
      <enumerator name='TW_GGUF_TENSOR_PART' value='6'/>
      <enumerator name='TW_GGUF_TENSOR_OFFSET' value='7'/>
    </enum-decl>
    <enum-decl name='tw_gguf_type' id='a15473c4'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_GGUF_U8' value='0'/>
      <enumerator name='TW_GGUF_I8' value='1'/>
      <enumerator name='TW_GGUF_U16' value='2'/>
      <enumerator name='TW_GGUF_I16' value='3'/>
      <enumerator name='TW_GGUF_U32' value='4'/>
      <enumerator name='TW_GGUF_I32' value='5'/>
      <enumerator name='TW_GGUF_F32' value='6'/>
      <enumerator name='TW_GGUF_BOOL' value='7'/>
      <enumerator name='TW_GGUF_STRING' value='8'/>
      <enumerator name='TW_GGUF_ARRAY' value='9'/>
      <enumerator name='TW_GGUF_U64' value='10'/>
      <enumerator name='TW_GGUF_I64' value='11'/>
      <enumerator name='TW_GGUF_F64' value='12'/>
    </enum-decl>
    <enum-decl name='tw_iteration_key' id='69ea7ef9'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_ITERATION_TILE' value='0'/>
      <enumerator name='TW_ITERATION_STEP' value='1'/>
      <enumerator name='TW_ITERATION_WORKER' value='2'/>
      <enumerator name='TW_ITERATION_STEPS_LEFT' value='3'/>
    </enum-decl>
    <enum-decl name='tw_level' id='bda63608'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_LEVEL_MACRO' value='0'/>
      <enumerator name='TW_LEVEL_MIDI' value='1'/>
      <enumerator name='TW_LEVEL_MICRO' value='2'/>
    </enum-decl>
    <enum-decl name='tw_level_key' id='8b52699c'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_LEVEL_CACHE_BYTES' value='0'/>
      <enumerator name='TW_LEVEL_LATENCY_CYCLES' value='1'/>
      <enumerator name='TW_LEVEL_LOCALITY' value='2'/>
    </enum-decl>
    <enum-decl name='tw_limit' id='239672f9'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_LIMIT_READ' value='0'/>
      <enumerator name='TW_LIMIT_MULTIPLY' value='1'/>
      <enumerator name='TW_LIMIT_EXACT_MULTIPLY' value='2'/>
    </enum-decl>
    <enum-decl name='tw_locality' id='99ff0b27'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_LOCALITY_NON_TEMPORAL' value='0'/>
      <enumerator name='TW_LOCALITY_T2' value='1'/>
      <enumerator name='TW_LOCALITY_T1' value='2'/>
      <enumerator name='TW_LOCALITY_T0' value='3'/>
    </enum-decl>
    <enum-decl name='tw_operand' id='e7723317'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_OPERAND_A' value='0'/>
      <enumerator name='TW_OPERAND_B' value='1'/>
      <enumerator name='TW_OPERAND_C' value='2'/>
    </enum-decl>
    <enum-decl name='tw_orientation' id='692e85fc'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_WEIGHTS_ALONG_N' value='0'/>
      <enumerator name='TW_WEIGHTS_ALONG_M' value='1'/>
    </enum-decl>
    <enum-decl name='tw_output_tile_key' id='cd02522c'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_OUTPUT_TILE_ROW' value='0'/>
      <enumerator name='TW_OUTPUT_TILE_COLUMN' value='1'/>
      <enumerator name='TW_OUTPUT_TILE_FIRST_WORKER' value='2'/>
      <enumerator name='TW_OUTPUT_TILE_SEGMENTS' value='3'/>
      <enumerator name='TW_OUTPUT_TILE_FIRST_SLOT' value='4'/>
      <enumerator name='TW_OUTPUT_TILE_SLOTS' value='5'/>
    </enum-decl>
    <enum-decl name='tw_packing_key' id='376de2e5'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_PACKING_ELEMENTS' value='0'/>
      <enumerator name='TW_PACKING_BYTES' value='1'/>
      <enumerator name='TW_PACKING_PANELS' value='2'/>
    </enum-decl>
    <enum-decl name='tw_packing_layout' id='462a5da8'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_LAYOUT_ROW_MAJOR' value='0'/>
      <enumerator name='TW_LAYOUT_COLUMN_MAJOR' value='1'/>
      <enumerator name='TW_LAYOUT_PANEL_A' value='2'/>
      <enumerator name='TW_LAYOUT_PANEL_B' value='3'/>
    </enum-decl>
    <enum-decl name='tw_partitioner_key' id='431621cf'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_PARTITIONER_M' value='0'/>
      <enumerator name='TW_PARTITIONER_N' value='1'/>
      <enumerator name='TW_PARTITIONER_K' value='2'/>
      <enumerator name='TW_PARTITIONER_TILE_M' value='3'/>
      <enumerator name='TW_PARTITIONER_TILE_N' value='4'/>
      <enumerator name='TW_PARTITIONER_TILE_K' value='5'/>
      <enumerator name='TW_PARTITIONER_UNITS' value='6'/>
      <enumerator name='TW_PARTITIONER_OCCUPANCY' value='7'/>
      <enumerator name='TW_PARTITIONER_POLICY' value='8'/>
      <enumerator name='TW_PARTITIONER_REDUCTION' value='9'/>
      <enumerator name='TW_PARTITIONER_SWIZZLE' value='10'/>
      <enumerator name='TW_PARTITIONER_TILE_ROWS' value='11'/>
      <enumerator name='TW_PARTITIONER_TILE_COLUMNS' value='12'/>
      <enumerator name='TW_PARTITIONER_TILES' value='13'/>
      <enumerator name='TW_PARTITIONER_STEPS_PER_TILE' value='14'/>
      <enumerator name='TW_PARTITIONER_ITERATIONS' value='15'/>
      <enumerator name='TW_PARTITIONER_GRID' value='16'/>
      <enumerator name='TW_PARTITIONER_WORKERS' value='17'/>
      <enumerator name='TW_PARTITIONER_BUSY_WORKERS' value='18'/>
      <enumerator name='TW_PARTITIONER_FIRST_DATA_PARALLEL_WORKER' value='19'/>
      <enumerator name='TW_PARTITIONER_STREAM_K_WORKERS' value='20'/>
      <enumerator name='TW_PARTITIONER_STREAM_K_TILES' value='21'/>
      <enumerator name='TW_PARTITIONER_STREAM_K_ITERATIONS' value='22'/>
      <enumerator name='TW_PARTITIONER_GROUPS' value='23'/>
      <enumerator name='TW_PARTITIONER_BIG_WORKERS' value='24'/>
      <enumerator name='TW_PARTITIONER_BIG_STEPS' value='25'/>
      <enumerator name='TW_PARTITIONER_BIG_PERIOD' value='26'/>
      <enumerator name='TW_PARTITIONER_LITTLE_PERIOD' value='27'/>
      <enumerator name='TW_PARTITIONER_SEGMENTS' value='28'/>
      <enumerator name='TW_PARTITIONER_SLOTS' value='29'/>
    </enum-decl>
    <enum-decl name='tw_partitioner_option' id='a04e1909'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_PARTITIONER_OPTION_POLICY' value='0'/>
      <enumerator name='TW_PARTITIONER_OPTION_REDUCTION' value='1'/>
      <enumerator name='TW_PARTITIONER_OPTION_OCCUPANCY' value='2'/>
      <enumerator name='TW_PARTITIONER_OPTION_SWIZZLE' value='3'/>
      <enumerator name='TW_PARTITIONER_OPTION_STREAM_K_WORKERS' value='4'/>
      <enumerator name='TW_PARTITIONER_OPTION_SPLITS' value='5'/>
    </enum-decl>
    <enum-decl name='tw_plan_key' id='af6af601'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_PLAN_M' value='0'/>
      <enumerator name='TW_PLAN_N' value='1'/>
      <enumerator name='TW_PLAN_K' value='2'/>
      <enumerator name='TW_PLAN_FORMAT' value='3'/>
      <enumerator name='TW_PLAN_X_TYPE' value='4'/>
      <enumerator name='TW_PLAN_Y_TYPE' value='5'/>
      <enumerator name='TW_PLAN_X_BYTES' value='6'/>
      <enumerator name='TW_PLAN_Y_BYTES' value='7'/>
      <enumerator name='TW_PLAN_WORKSPACE_BYTES' value='8'/>
      <enumerator name='TW_PLAN_UNITS' value='9'/>
      <enumerator name='TW_PLAN_EXACT' value='10'/>
      <enumerator name='TW_PLAN_ORIGIN' value='11'/>
      <enumerator name='TW_PLAN_ESTIMATED_NANOSECONDS' value='12'/>
      <enumerator name='TW_PLAN_MEASURED_NANOSECONDS' value='13'/>
      <enumerator name='TW_PLAN_PHASES' value='14'/>
    </enum-decl>
    <enum-decl name='tw_plan_option' id='53f30abf'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_PLAN_OPTION_X_TYPE' value='0'/>
      <enumerator name='TW_PLAN_OPTION_Y_TYPE' value='1'/>
      <enumerator name='TW_PLAN_OPTION_X_STRIDE' value='2'/>
      <enumerator name='TW_PLAN_OPTION_Y_STRIDE' value='3'/>
      <enumerator name='TW_PLAN_OPTION_EXACT' value='4'/>
      <enumerator name='TW_PLAN_OPTION_BATCH_INVARIANT' value='5'/>
      <enumerator name='TW_PLAN_OPTION_POLICY' value='6'/>
      <enumerator name='TW_PLAN_OPTION_REDUCTION' value='7'/>
      <enumerator name='TW_PLAN_OPTION_ADD_TO_Y' value='8'/>
      <enumerator name='TW_PLAN_OPTION_EXPERTS_PER_TOKEN' value='9'/>
      <enumerator name='TW_PLAN_OPTION_THREADS' value='10'/>
    </enum-decl>
    <enum-decl name='tw_plan_origin' id='5ccbf3ec'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_ORIGIN_PLANNED' value='0'/>
      <enumerator name='TW_ORIGIN_TUNED' value='1'/>
      <enumerator name='TW_ORIGIN_LOADED' value='2'/>
    </enum-decl>
    <enum-decl name='tw_plan_text_key' id='095e0a51'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_PLAN_KERNEL' value='0'/>
      <enumerator name='TW_PLAN_EXPLANATION' value='1'/>
      <enumerator name='TW_PLAN_SAVED' value='2'/>
    </enum-decl>
    <enum-decl name='tw_policy' id='f0cae3ec'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_POLICY_BALANCED' value='0'/>
      <enumerator name='TW_POLICY_CK' value='1'/>
      <enumerator name='TW_POLICY_DATA_PARALLEL' value='2'/>
      <enumerator name='TW_POLICY_SPLIT_K' value='3'/>
    </enum-decl>
    <enum-decl name='tw_prefetch_unit' id='be721b80'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_PREFETCH_TILES' value='0'/>
      <enumerator name='TW_PREFETCH_K_STEPS' value='1'/>
    </enum-decl>
    <enum-decl name='tw_q4k_matvec_key' id='6cfad801'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_Q4K_MATVEC_M' value='0'/>
      <enumerator name='TW_Q4K_MATVEC_K' value='1'/>
      <enumerator name='TW_Q4K_MATVEC_SUPERBLOCKS_PER_ROW' value='2'/>
      <enumerator name='TW_Q4K_MATVEC_SUPERBLOCKS' value='3'/>
      <enumerator name='TW_Q4K_MATVEC_ROW_BYTES' value='4'/>
      <enumerator name='TW_Q4K_MATVEC_WEIGHT_BYTES' value='5'/>
      <enumerator name='TW_Q4K_MATVEC_INPUT_BYTES' value='6'/>
      <enumerator name='TW_Q4K_MATVEC_OUTPUT_BYTES' value='7'/>
      <enumerator name='TW_Q4K_MATVEC_FLOPS' value='8'/>
    </enum-decl>
    <enum-decl name='tw_q4k_size' id='bdbaa4f8'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_Q4K_SUPERBLOCK_WEIGHTS' value='256'/>
      <enumerator name='TW_Q4K_SUPERBLOCK_BYTES' value='144'/>
      <enumerator name='TW_Q4K_SUB_BLOCKS' value='8'/>
      <enumerator name='TW_Q4K_SCALE_BYTES' value='12'/>
    </enum-decl>
    <enum-decl name='tw_reduction' id='59f12f47'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_REDUCTION_ORDERED' value='0'/>
      <enumerator name='TW_REDUCTION_ATOMIC' value='1'/>
    </enum-decl>
    <enum-decl name='tw_region_key' id='94ef6f92'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_REGION_ROW' value='0'/>
      <enumerator name='TW_REGION_COLUMN' value='1'/>
      <enumerator name='TW_REGION_ROWS' value='2'/>
      <enumerator name='TW_REGION_COLUMNS' value='3'/>
      <enumerator name='TW_REGION_IS_CLIPPED' value='4'/>
    </enum-decl>
    <enum-decl name='tw_role' id='50fd89ea'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_ROLE_STREAM_K' value='0'/>
      <enumerator name='TW_ROLE_PADDING' value='1'/>
      <enumerator name='TW_ROLE_DATA_PARALLEL' value='2'/>
      <enumerator name='TW_ROLE_REDUCER' value='3'/>
    </enum-decl>
    <enum-decl name='tw_scale_distribution_key' id='b7e18ff3'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_SCALES_REGIME' value='0'/>
      <enumerator name='TW_SCALES_THREADS' value='1'/>
      <enumerator name='TW_SCALES_LANES' value='2'/>
      <enumerator name='TW_SCALES_STEPS' value='3'/>
      <enumerator name='TW_SCALES_ELEMENTS' value='4'/>
      <enumerator name='TW_SCALES_ROWS' value='5'/>
      <enumerator name='TW_SCALES_COLUMNS' value='6'/>
      <enumerator name='TW_SCALES_HELD_COLUMNS' value='7'/>
      <enumerator name='TW_SCALES_SLOTS' value='8'/>
      <enumerator name='TW_SCALES_THREADS_PER_SCALE' value='9'/>
    </enum-decl>
    <enum-decl name='tw_scale_regime' id='940db9e2'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_SCALES_FINE' value='0'/>
      <enumerator name='TW_SCALES_MEDIUM' value='1'/>
      <enumerator name='TW_SCALES_COARSE' value='2'/>
    </enum-decl>
    <enum-decl name='tw_segment_column' id='e68274ee'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_SEGMENT_WORKER' value='0'/>
      <enumerator name='TW_SEGMENT_TILE_ROW' value='1'/>
      <enumerator name='TW_SEGMENT_TILE_COLUMN' value='2'/>
      <enumerator name='TW_SEGMENT_FIRST_STEP' value='3'/>
      <enumerator name='TW_SEGMENT_STEPS' value='4'/>
      <enumerator name='TW_SEGMENT_SLOT' value='5'/>
      <enumerator name='TW_SEGMENT_COLUMNS' value='6'/>
    </enum-decl>
    <enum-decl name='tw_status_code' id='d7f61a58'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_OK' value='0'/>
      <enumerator name='TW_ERR_INVALID_ARGUMENT' value='1'/>
      <enumerator name='TW_ERR_BUFFER_TOO_SMALL' value='2'/>
      <enumerator name='TW_ERR_OUT_OF_MEMORY' value='3'/>
      <enumerator name='TW_ERR_UNSUPPORTED' value='4'/>
      <enumerator name='TW_ERR_DEVICE' value='5'/>
      <enumerator name='TW_ERR_IO' value='6'/>
      <enumerator name='TW_ERR_BAD_FILE' value='7'/>
      <enumerator name='TW_ERR_NOT_FOUND' value='8'/>
      <enumerator name='TW_ERR_OVERFLOW' value='9'/>
      <enumerator name='TW_ERR_TILE_HIERARCHY' value='10'/>
      <enumerator name='TW_ERR_TILE_DIVISIBILITY' value='11'/>
      <enumerator name='TW_ERR_CACHE_OVERFLOW' value='12'/>
      <enumerator name='TW_ERR_ALIGNMENT' value='13'/>
      <enumerator name='TW_ERR_QUANT_ALIGNMENT' value='14'/>
      <enumerator name='TW_ERR_INTERNAL' value='15'/>
    </enum-decl>
    <enum-decl name='tw_swizzle' id='f2a9d06c'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_SWIZZLE_NONE' value='0'/>
      <enumerator name='TW_SWIZZLE_XOR' value='1'/>
      <enumerator name='TW_SWIZZLE_BY_ROW' value='2'/>
    </enum-decl>
    <enum-decl name='tw_tensor_core_flag' id='b9977aae'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_TENSOR_CORE_ALLOW_TF32' value='1'/>
      <enumerator name='TW_TENSOR_CORE_MOROK_ONLY' value='2'/>
    </enum-decl>
    <enum-decl name='tw_tensor_core_key' id='e6f5c1d3'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_TENSOR_CORE_M' value='0'/>
      <enumerator name='TW_TENSOR_CORE_N' value='1'/>
      <enumerator name='TW_TENSOR_CORE_K' value='2'/>
      <enumerator name='TW_TENSOR_CORE_THREADS' value='3'/>
      <enumerator name='TW_TENSOR_CORE_INPUT_TYPE' value='4'/>
      <enumerator name='TW_TENSOR_CORE_OUTPUT_TYPE' value='5'/>
      <enumerator name='TW_TENSOR_CORE_PACK_A' value='6'/>
      <enumerator name='TW_TENSOR_CORE_GRID_ROWS' value='7'/>
      <enumerator name='TW_TENSOR_CORE_GRID_COLUMNS' value='8'/>
      <enumerator name='TW_TENSOR_CORE_REDUCE_AXES' value='9'/>
      <enumerator name='TW_TENSOR_CORE_AXES' value='10'/>
    </enum-decl>
    <enum-decl name='tw_tensor_core_text_key' id='4511d0d3'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_TENSOR_CORE_NAME' value='0'/>
      <enumerator name='TW_TENSOR_CORE_OPTS' value='1'/>
      <enumerator name='TW_TENSOR_CORE_SWIZZLE_A' value='2'/>
      <enumerator name='TW_TENSOR_CORE_SWIZZLE_B' value='3'/>
      <enumerator name='TW_TENSOR_CORE_BITS_A' value='4'/>
      <enumerator name='TW_TENSOR_CORE_BITS_B' value='5'/>
      <enumerator name='TW_TENSOR_CORE_BITS_C' value='6'/>
    </enum-decl>
    <enum-decl name='tw_tile_index_key' id='ca5b6a19'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_TILE_INDEX_MACRO_TILES' value='0'/>
      <enumerator name='TW_TILE_INDEX_MIDI_TILES' value='1'/>
      <enumerator name='TW_TILE_INDEX_MICRO_TILES' value='2'/>
      <enumerator name='TW_TILE_INDEX_TILE_ROWS' value='3'/>
      <enumerator name='TW_TILE_INDEX_TILE_COLUMNS' value='4'/>
      <enumerator name='TW_TILE_INDEX_K_BLOCKS' value='5'/>
    </enum-decl>
    <enum-decl name='tw_tiling_backend' id='151b0af6'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_BACKEND_CPU_AVX2' value='0'/>
      <enumerator name='TW_BACKEND_CPU_AVX512' value='1'/>
      <enumerator name='TW_BACKEND_CPU_NEON' value='2'/>
      <enumerator name='TW_BACKEND_GPU' value='3'/>
      <enumerator name='TW_BACKEND_SCALAR' value='4'/>
    </enum-decl>
    <enum-decl name='tw_tiling_key' id='4313c2f9'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_TILING_BACKEND' value='0'/>
      <enumerator name='TW_TILING_ORIENTATION' value='1'/>
      <enumerator name='TW_TILING_FORMAT' value='2'/>
      <enumerator name='TW_TILING_MIDI_PER_MACRO' value='3'/>
      <enumerator name='TW_TILING_MICRO_PER_MIDI' value='4'/>
      <enumerator name='TW_TILING_MACRO_BYTES' value='5'/>
      <enumerator name='TW_TILING_MIDI_BYTES' value='6'/>
      <enumerator name='TW_TILING_MICRO_BYTES' value='7'/>
    </enum-decl>
    <enum-decl name='tw_type' id='8baede6a'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_TYPE_F32' value='0'/>
      <enumerator name='TW_TYPE_F16' value='1'/>
      <enumerator name='TW_TYPE_BF16' value='2'/>
    </enum-decl>
    <enum-decl name='tw_worker_key' id='8cfe6408'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_WORKER_ROLE' value='0'/>
      <enumerator name='TW_WORKER_FIRST_ITERATION' value='1'/>
      <enumerator name='TW_WORKER_END_ITERATION' value='2'/>
      <enumerator name='TW_WORKER_SEGMENTS' value='3'/>
      <enumerator name='TW_WORKER_FIRST_ROW' value='4'/>
      <enumerator name='TW_WORKER_FIRST_SLOT' value='5'/>
    </enum-decl>
    <enum-decl name='tw_workgroup_key' id='a4b3fcd2'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_WORKGROUP_TILE_X' value='0'/>
      <enumerator name='TW_WORKGROUP_TILE_Y' value='1'/>
      <enumerator name='TW_WORKGROUP_SUBGROUP_TILE_X' value='2'/>
      <enumerator name='TW_WORKGROUP_SUBGROUP_TILE_Y' value='3'/>
      <enumerator name='TW_WORKGROUP_SUBGROUPS_X' value='4'/>
      <enumerator name='TW_WORKGROUP_SUBGROUPS_Y' value='5'/>
      <enumerator name='TW_WORKGROUP_SUBGROUPS' value='6'/>
    </enum-decl>
    <enum-decl name='tw_workspace_key' id='47ef2d9b'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='TW_WORKSPACE_BYTES' value='0'/>
      <enumerator name='TW_WORKSPACE_SLOT_BYTES' value='1'/>
      <enumerator name='TW_WORKSPACE_COUNTERS_OFFSET' value='2'/>
      <enumerator name='TW_WORKSPACE_COUNTERS_BYTES' value='3'/>
    </enum-decl>
    <type-decl name='float' size-in-bits='32' id='a6c45d85'/>
    <type-decl name='int' size-in-bits='32' id='95e97e5e'/>
    <type-decl name='long int' size-in-bits='64' id='95e97e5f'/>
    <typedef-decl name='__int32_t' type-id='95e97e5e' id='33f57a65'/>
    <typedef-decl name='__int64_t' type-id='95e97e5f' id='0c9942d2'/>
    <typedef-decl name='__uint32_t' type-id='f0981eeb' id='62f1140c'/>
    <typedef-decl name='int32_t' type-id='33f57a65' id='3ff5601b'/>
    <typedef-decl name='int64_t' type-id='0c9942d2' id='9da381c4'/>
    <typedef-decl name='size_t' type-id='f0981eec' id='b59d7dce'/>
    <typedef-decl name='tw_buffer' type-id='4080f177' id='9d70a940'/>
    <typedef-decl name='tw_context' type-id='1f1e5868' id='987c63c1'/>
    <typedef-decl name='tw_executor' type-id='d4d6fee0' id='93b30dbf'/>
    <typedef-decl name='tw_geometry' type-id='9c40e73d' id='d0f9383a'/>
    <typedef-decl name='tw_gguf' type-id='d958a9b8' id='10b476e7'/>
    <typedef-decl name='tw_packing' type-id='17dbdf3c' id='2ebd4d89'/>
    <typedef-decl name='tw_partitioner' type-id='cbedca0e' id='7a8b9d9b'/>
    <typedef-decl name='tw_partitioner_options' type-id='08a33c57' id='e44fc4d2'/>
    <typedef-decl name='tw_plan' type-id='fd0f070e' id='439f7a1d'/>
    <typedef-decl name='tw_plan_options' type-id='d08f1957' id='24c7f448'/>
    <typedef-decl name='tw_q4k_matvec' type-id='eba5e98e' id='6072f64d'/>
    <typedef-decl name='tw_scale_distribution' type-id='4e445854' id='d7850bc7'/>
    <typedef-decl name='tw_status' type-id='3ff5601b' id='d391e978'/>
    <typedef-decl name='tw_tensor_core' type-id='f13b4666' id='9f7e2e5f'/>
    <typedef-decl name='tw_tile_index' type-id='db62805a' id='dafabebd'/>
    <typedef-decl name='tw_tiling' type-id='aeee51a6' id='ddbd5115'/>
    <typedef-decl name='tw_workgroup' type-id='fb477c6f' id='5937d7f2'/>
    <typedef-decl name='uint32_t' type-id='62f1140c' id='8f92235e'/>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee'/>
    <type-decl name='unsigned int' size-in-bits='32' id='f0981eeb'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eec'/>
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
    <pointer-type-def type-id='9b45d938' id='80f4b756'/>
    <pointer-type-def type-id='80f4b756' id='7d3cd834'/>
    <qualified-type-def type-id='a0eb0f08' const='yes' id='c80c3491'/>
    <pointer-type-def type-id='c80c3491' id='a6370261'/>
    <qualified-type-def type-id='a6c45d85' const='yes' id='73f3791e'/>
    <pointer-type-def type-id='73f3791e' id='bc47ccdc'/>
    <qualified-type-def type-id='3ff5601b' const='yes' id='922df12b'/>
    <pointer-type-def type-id='922df12b' id='1f526493'/>
    <qualified-type-def type-id='9d70a940' const='yes' id='fb6bb450'/>
    <pointer-type-def type-id='fb6bb450' id='448d1c0e'/>
    <qualified-type-def type-id='987c63c1' const='yes' id='77099b91'/>
    <pointer-type-def type-id='77099b91' id='1f202761'/>
    <qualified-type-def type-id='93b30dbf' const='yes' id='7325324f'/>
    <pointer-type-def type-id='7325324f' id='a88e54ff'/>
    <qualified-type-def type-id='d0f9383a' const='yes' id='c1eb386a'/>
    <pointer-type-def type-id='c1eb386a' id='85498cc0'/>
    <qualified-type-def type-id='10b476e7' const='yes' id='be7f2417'/>
    <pointer-type-def type-id='be7f2417' id='1f260c07'/>
    <qualified-type-def type-id='2ebd4d89' const='yes' id='96c59199'/>
    <pointer-type-def type-id='96c59199' id='0c045cc9'/>
    <qualified-type-def type-id='7a8b9d9b' const='yes' id='15729c2b'/>
    <pointer-type-def type-id='15729c2b' id='c46b9593'/>
    <qualified-type-def type-id='e44fc4d2' const='yes' id='dd2fa3e2'/>
    <pointer-type-def type-id='dd2fa3e2' id='f9fed3d8'/>
    <qualified-type-def type-id='439f7a1d' const='yes' id='91cadb4d'/>
    <pointer-type-def type-id='91cadb4d' id='e9576325'/>
    <qualified-type-def type-id='24c7f448' const='yes' id='acca6938'/>
    <pointer-type-def type-id='acca6938' id='14a36756'/>
    <qualified-type-def type-id='6072f64d' const='yes' id='b52e0a7d'/>
    <pointer-type-def type-id='b52e0a7d' id='8e7a46f5'/>
    <qualified-type-def type-id='d7850bc7' const='yes' id='cfb987b7'/>
    <pointer-type-def type-id='cfb987b7' id='9e107c27'/>
    <qualified-type-def type-id='9f7e2e5f' const='yes' id='f84472ef'/>
    <pointer-type-def type-id='f84472ef' id='98c0ac1f'/>
    <qualified-type-def type-id='dafabebd' const='yes' id='49e7cd6d'/>
    <pointer-type-def type-id='49e7cd6d' id='9ee826c5'/>
    <qualified-type-def type-id='ddbd5115' const='yes' id='6a8d4345'/>
    <pointer-type-def type-id='6a8d4345' id='2b6127bd'/>
    <qualified-type-def type-id='5937d7f2' const='yes' id='42802a42'/>
    <pointer-type-def type-id='42802a42' id='17c2c1b8'/>
    <pointer-type-def type-id='a0eb0f08' id='7408d286'/>
    <pointer-type-def type-id='a6c45d85' id='361f7a7d'/>
    <pointer-type-def type-id='3ff5601b' id='4aafb922'/>
    <pointer-type-def type-id='9da381c4' id='cb785ebf'/>
    <pointer-type-def type-id='b59d7dce' id='78c01427'/>
    <pointer-type-def type-id='9d70a940' id='e3c3f89f'/>
    <pointer-type-def type-id='e3c3f89f' id='428084ef'/>
    <pointer-type-def type-id='987c63c1' id='6a67d5fe'/>
    <pointer-type-def type-id='6a67d5fe' id='55759cbc'/>
    <pointer-type-def type-id='93b30dbf' id='d2f3a096'/>
    <pointer-type-def type-id='d2f3a096' id='d18607f4'/>
    <pointer-type-def type-id='d0f9383a' id='f8327ffd'/>
    <pointer-type-def type-id='f8327ffd' id='8e7f3f75'/>
    <pointer-type-def type-id='10b476e7' id='f080feae'/>
    <pointer-type-def type-id='f080feae' id='1f10a9cc'/>
    <pointer-type-def type-id='2ebd4d89' id='ea332d1a'/>
    <pointer-type-def type-id='ea332d1a' id='de902290'/>
    <pointer-type-def type-id='7a8b9d9b' id='01d6d794'/>
    <pointer-type-def type-id='01d6d794' id='a335a01a'/>
    <pointer-type-def type-id='e44fc4d2' id='042bef1f'/>
    <pointer-type-def type-id='042bef1f' id='c629906f'/>
    <pointer-type-def type-id='439f7a1d' id='df03dc84'/>
    <pointer-type-def type-id='df03dc84' id='c11465ea'/>
    <pointer-type-def type-id='24c7f448' id='6202af8f'/>
    <pointer-type-def type-id='6202af8f' id='ef3a80bf'/>
    <pointer-type-def type-id='6072f64d' id='fc7823d4'/>
    <pointer-type-def type-id='fc7823d4' id='6f20a8da'/>
    <pointer-type-def type-id='d7850bc7' id='af46bc42'/>
    <pointer-type-def type-id='af46bc42' id='545a97b8'/>
    <pointer-type-def type-id='9f7e2e5f' id='a5770b0c'/>
    <pointer-type-def type-id='a5770b0c' id='a0668cd2'/>
    <pointer-type-def type-id='dafabebd' id='50bb21c8'/>
    <pointer-type-def type-id='50bb21c8' id='f89656c6'/>
    <pointer-type-def type-id='ddbd5115' id='ade0ed9c'/>
    <pointer-type-def type-id='ade0ed9c' id='6f163582'/>
    <pointer-type-def type-id='5937d7f2' id='38e7d297'/>
    <pointer-type-def type-id='38e7d297' id='51f0bf87'/>
    <pointer-type-def type-id='48b5725f' id='eaa32e2f'/>
    <pointer-type-def type-id='eaa32e2f' id='63e171df'/>
    <class-decl name='tw_buffer' is-struct='yes' visibility='default' is-declaration-only='yes' id='4080f177'/>
    <class-decl name='tw_context' is-struct='yes' visibility='default' is-declaration-only='yes' id='1f1e5868'/>
    <class-decl name='tw_executor' is-struct='yes' visibility='default' is-declaration-only='yes' id='d4d6fee0'/>
    <class-decl name='tw_geometry' is-struct='yes' visibility='default' is-declaration-only='yes' id='9c40e73d'/>
    <class-decl name='tw_gguf' is-struct='yes' visibility='default' is-declaration-only='yes' id='d958a9b8'/>
    <class-decl name='tw_packing' is-struct='yes' visibility='default' is-declaration-only='yes' id='17dbdf3c'/>
    <class-decl name='tw_partitioner' is-struct='yes' visibility='default' is-declaration-only='yes' id='cbedca0e'/>
    <class-decl name='tw_partitioner_options' is-struct='yes' visibility='default' is-declaration-only='yes' id='08a33c57'/>
    <class-decl name='tw_plan' is-struct='yes' visibility='default' is-declaration-only='yes' id='fd0f070e'/>
    <class-decl name='tw_plan_options' is-struct='yes' visibility='default' is-declaration-only='yes' id='d08f1957'/>
    <class-decl name='tw_q4k_matvec' is-struct='yes' visibility='default' is-declaration-only='yes' id='eba5e98e'/>
    <class-decl name='tw_scale_distribution' is-struct='yes' visibility='default' is-declaration-only='yes' id='4e445854'/>
    <class-decl name='tw_tensor_core' is-struct='yes' visibility='default' is-declaration-only='yes' id='f13b4666'/>
    <class-decl name='tw_tile_index' is-struct='yes' visibility='default' is-declaration-only='yes' id='db62805a'/>
    <class-decl name='tw_tiling' is-struct='yes' visibility='default' is-declaration-only='yes' id='aeee51a6'/>
    <class-decl name='tw_workgroup' is-struct='yes' visibility='default' is-declaration-only='yes' id='fb477c6f'/>
    <type-decl name='void' id='48b5725f'/>
    <function-decl name='tw_last_error' mangled-name='tw_last_error' visibility='default' binding='global' elf-symbol-id='tw_last_error@@TILEWRIGHT_0'>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='tw_status_name' mangled-name='tw_status_name' visibility='default' binding='global' elf-symbol-id='tw_status_name@@TILEWRIGHT_0'>
      <parameter type-id='d391e978'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='tw_version' mangled-name='tw_version' visibility='default' binding='global' elf-symbol-id='tw_version@@TILEWRIGHT_0'>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='tw_architecture_count' mangled-name='tw_architecture_count' visibility='default' binding='global' elf-symbol-id='tw_architecture_count@@TILEWRIGHT_0'>
      <return type-id='3ff5601b'/>
    </function-decl>
    <function-decl name='tw_format_count' mangled-name='tw_format_count' visibility='default' binding='global' elf-symbol-id='tw_format_count@@TILEWRIGHT_0'>
      <return type-id='3ff5601b'/>
    </function-decl>
    <function-decl name='tw_tiling_preset_count' mangled-name='tw_tiling_preset_count' visibility='default' binding='global' elf-symbol-id='tw_tiling_preset_count@@TILEWRIGHT_0'>
      <return type-id='3ff5601b'/>
    </function-decl>
    <function-decl name='tw_architecture_name' mangled-name='tw_architecture_name' visibility='default' binding='global' elf-symbol-id='tw_architecture_name@@TILEWRIGHT_0'>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='7d3cd834'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_buffer_create' mangled-name='tw_buffer_create' visibility='default' binding='global' elf-symbol-id='tw_buffer_create@@TILEWRIGHT_0'>
      <parameter type-id='1f202761'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='428084ef'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_buffer_get' mangled-name='tw_buffer_get' visibility='default' binding='global' elf-symbol-id='tw_buffer_get@@TILEWRIGHT_0'>
      <parameter type-id='448d1c0e'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_buffer_read' mangled-name='tw_buffer_read' visibility='default' binding='global' elf-symbol-id='tw_buffer_read@@TILEWRIGHT_0'>
      <parameter type-id='448d1c0e'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_buffer_write' mangled-name='tw_buffer_write' visibility='default' binding='global' elf-symbol-id='tw_buffer_write@@TILEWRIGHT_0'>
      <parameter type-id='e3c3f89f'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_context_create' mangled-name='tw_context_create' visibility='default' binding='global' elf-symbol-id='tw_context_create@@TILEWRIGHT_0'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='55759cbc'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_context_get' mangled-name='tw_context_get' visibility='default' binding='global' elf-symbol-id='tw_context_get@@TILEWRIGHT_0'>
      <parameter type-id='1f202761'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_context_measure' mangled-name='tw_context_measure' visibility='default' binding='global' elf-symbol-id='tw_context_measure@@TILEWRIGHT_0'>
      <parameter type-id='1f202761'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='7408d286'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_context_text' mangled-name='tw_context_text' visibility='default' binding='global' elf-symbol-id='tw_context_text@@TILEWRIGHT_0'>
      <parameter type-id='1f202761'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='7d3cd834'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_dequantize' mangled-name='tw_dequantize' visibility='default' binding='global' elf-symbol-id='tw_dequantize@@TILEWRIGHT_0'>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='361f7a7d'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_element_find' mangled-name='tw_element_find' visibility='default' binding='global' elf-symbol-id='tw_element_find@@TILEWRIGHT_0'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='4aafb922'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_element_name' mangled-name='tw_element_name' visibility='default' binding='global' elf-symbol-id='tw_element_name@@TILEWRIGHT_0'>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='7d3cd834'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_execute' mangled-name='tw_execute' visibility='default' binding='global' elf-symbol-id='tw_execute@@TILEWRIGHT_0'>
      <parameter type-id='e9576325'/>
      <parameter type-id='a88e54ff'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_execute_experts' mangled-name='tw_execute_experts' visibility='default' binding='global' elf-symbol-id='tw_execute_experts@@TILEWRIGHT_0'>
      <parameter type-id='e9576325'/>
      <parameter type-id='a88e54ff'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='1f526493'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_execute_lookup' mangled-name='tw_execute_lookup' visibility='default' binding='global' elf-symbol-id='tw_execute_lookup@@TILEWRIGHT_0'>
      <parameter type-id='a88e54ff'/>
      <parameter type-id='1f526493'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_execute_tasks' mangled-name='tw_execute_tasks' visibility='default' binding='global' elf-symbol-id='tw_execute_tasks@@TILEWRIGHT_0'>
      <parameter type-id='e9576325'/>
      <parameter type-id='a88e54ff'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='1f526493'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_execute_traced' mangled-name='tw_execute_traced' visibility='default' binding='global' elf-symbol-id='tw_execute_traced@@TILEWRIGHT_0'>
      <parameter type-id='e9576325'/>
      <parameter type-id='a88e54ff'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='cb785ebf'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_executor_create' mangled-name='tw_executor_create' visibility='default' binding='global' elf-symbol-id='tw_executor_create@@TILEWRIGHT_0'>
      <parameter type-id='6a67d5fe'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='d18607f4'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_executor_create_experts' mangled-name='tw_executor_create_experts' visibility='default' binding='global' elf-symbol-id='tw_executor_create_experts@@TILEWRIGHT_0'>
      <parameter type-id='6a67d5fe'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='d18607f4'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_executor_create_shard' mangled-name='tw_executor_create_shard' visibility='default' binding='global' elf-symbol-id='tw_executor_create_shard@@TILEWRIGHT_0'>
      <parameter type-id='6a67d5fe'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='d18607f4'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_executor_gate' mangled-name='tw_executor_gate' visibility='default' binding='global' elf-symbol-id='tw_executor_gate@@TILEWRIGHT_0'>
      <parameter type-id='a88e54ff'/>
      <parameter type-id='a88e54ff'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='d18607f4'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_executor_get' mangled-name='tw_executor_get' visibility='default' binding='global' elf-symbol-id='tw_executor_get@@TILEWRIGHT_0'>
      <parameter type-id='a88e54ff'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_executor_join' mangled-name='tw_executor_join' visibility='default' binding='global' elf-symbol-id='tw_executor_join@@TILEWRIGHT_0'>
      <parameter type-id='a88e54ff'/>
      <parameter type-id='a88e54ff'/>
      <parameter type-id='d18607f4'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_executor_read' mangled-name='tw_executor_read' visibility='default' binding='global' elf-symbol-id='tw_executor_read@@TILEWRIGHT_0'>
      <parameter type-id='a88e54ff'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_executor_with_bias' mangled-name='tw_executor_with_bias' visibility='default' binding='global' elf-symbol-id='tw_executor_with_bias@@TILEWRIGHT_0'>
      <parameter type-id='a88e54ff'/>
      <parameter type-id='bc47ccdc'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='d18607f4'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_fast_division' mangled-name='tw_fast_division' visibility='default' binding='global' elf-symbol-id='tw_fast_division@@TILEWRIGHT_0'>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_float_to_half' mangled-name='tw_float_to_half' visibility='default' binding='global' elf-symbol-id='tw_float_to_half@@TILEWRIGHT_0'>
      <parameter type-id='a6c45d85'/>
      <parameter type-id='4aafb922'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_format_at' mangled-name='tw_format_at' visibility='default' binding='global' elf-symbol-id='tw_format_at@@TILEWRIGHT_0'>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='4aafb922'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_format_bytes' mangled-name='tw_format_bytes' visibility='default' binding='global' elf-symbol-id='tw_format_bytes@@TILEWRIGHT_0'>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_format_find' mangled-name='tw_format_find' visibility='default' binding='global' elf-symbol-id='tw_format_find@@TILEWRIGHT_0'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='4aafb922'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_format_get' mangled-name='tw_format_get' visibility='default' binding='global' elf-symbol-id='tw_format_get@@TILEWRIGHT_0'>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_format_name' mangled-name='tw_format_name' visibility='default' binding='global' elf-symbol-id='tw_format_name@@TILEWRIGHT_0'>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='7d3cd834'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_fragment_column' mangled-name='tw_fragment_column' visibility='default' binding='global' elf-symbol-id='tw_fragment_column@@TILEWRIGHT_0'>
      <parameter type-id='98c0ac1f'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_fragment_gather' mangled-name='tw_fragment_gather' visibility='default' binding='global' elf-symbol-id='tw_fragment_gather@@TILEWRIGHT_0'>
      <parameter type-id='98c0ac1f'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_fragment_get' mangled-name='tw_fragment_get' visibility='default' binding='global' elf-symbol-id='tw_fragment_get@@TILEWRIGHT_0'>
      <parameter type-id='98c0ac1f'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_fragment_permutation' mangled-name='tw_fragment_permutation' visibility='default' binding='global' elf-symbol-id='tw_fragment_permutation@@TILEWRIGHT_0'>
      <parameter type-id='98c0ac1f'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='4aafb922'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_fragment_row' mangled-name='tw_fragment_row' visibility='default' binding='global' elf-symbol-id='tw_fragment_row@@TILEWRIGHT_0'>
      <parameter type-id='98c0ac1f'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_fragment_scatter' mangled-name='tw_fragment_scatter' visibility='default' binding='global' elf-symbol-id='tw_fragment_scatter@@TILEWRIGHT_0'>
      <parameter type-id='98c0ac1f'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_fragment_upcast_axes' mangled-name='tw_fragment_upcast_axes' visibility='default' binding='global' elf-symbol-id='tw_fragment_upcast_axes@@TILEWRIGHT_0'>
      <parameter type-id='98c0ac1f'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='4aafb922'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_geometry_check_address' mangled-name='tw_geometry_check_address' visibility='default' binding='global' elf-symbol-id='tw_geometry_check_address@@TILEWRIGHT_0'>
      <parameter type-id='85498cc0'/>
      <parameter type-id='9da381c4'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_geometry_create' mangled-name='tw_geometry_create' visibility='default' binding='global' elf-symbol-id='tw_geometry_create@@TILEWRIGHT_0'>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='8e7f3f75'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_geometry_create_default' mangled-name='tw_geometry_create_default' visibility='default' binding='global' elf-symbol-id='tw_geometry_create_default@@TILEWRIGHT_0'>
      <parameter type-id='8e7f3f75'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_geometry_fits' mangled-name='tw_geometry_fits' visibility='default' binding='global' elf-symbol-id='tw_geometry_fits@@TILEWRIGHT_0'>
      <parameter type-id='85498cc0'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_geometry_get' mangled-name='tw_geometry_get' visibility='default' binding='global' elf-symbol-id='tw_geometry_get@@TILEWRIGHT_0'>
      <parameter type-id='85498cc0'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_geometry_intensity' mangled-name='tw_geometry_intensity' visibility='default' binding='global' elf-symbol-id='tw_geometry_intensity@@TILEWRIGHT_0'>
      <parameter type-id='85498cc0'/>
      <parameter type-id='7408d286'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_geometry_prefetch_distance' mangled-name='tw_geometry_prefetch_distance' visibility='default' binding='global' elf-symbol-id='tw_geometry_prefetch_distance@@TILEWRIGHT_0'>
      <parameter type-id='85498cc0'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_geometry_text' mangled-name='tw_geometry_text' visibility='default' binding='global' elf-symbol-id='tw_geometry_text@@TILEWRIGHT_0'>
      <parameter type-id='85498cc0'/>
      <parameter type-id='7d3cd834'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_geometry_working_set' mangled-name='tw_geometry_working_set' visibility='default' binding='global' elf-symbol-id='tw_geometry_working_set@@TILEWRIGHT_0'>
      <parameter type-id='85498cc0'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_gguf_create_executor' mangled-name='tw_gguf_create_executor' visibility='default' binding='global' elf-symbol-id='tw_gguf_create_executor@@TILEWRIGHT_0'>
      <parameter type-id='1f260c07'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='6a67d5fe'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='d18607f4'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_gguf_create_experts' mangled-name='tw_gguf_create_experts' visibility='default' binding='global' elf-symbol-id='tw_gguf_create_experts@@TILEWRIGHT_0'>
      <parameter type-id='1f260c07'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='6a67d5fe'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='d18607f4'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_gguf_create_shard' mangled-name='tw_gguf_create_shard' visibility='default' binding='global' elf-symbol-id='tw_gguf_create_shard@@TILEWRIGHT_0'>
      <parameter type-id='1f260c07'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='6a67d5fe'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='d18607f4'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_gguf_entry_data' mangled-name='tw_gguf_entry_data' visibility='default' binding='global' elf-symbol-id='tw_gguf_entry_data@@TILEWRIGHT_0'>
      <parameter type-id='1f260c07'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='63e171df'/>
      <parameter type-id='78c01427'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_gguf_entry_find' mangled-name='tw_gguf_entry_find' visibility='default' binding='global' elf-symbol-id='tw_gguf_entry_find@@TILEWRIGHT_0'>
      <parameter type-id='1f260c07'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_gguf_entry_get' mangled-name='tw_gguf_entry_get' visibility='default' binding='global' elf-symbol-id='tw_gguf_entry_get@@TILEWRIGHT_0'>
      <parameter type-id='1f260c07'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_gguf_entry_integer' mangled-name='tw_gguf_entry_integer' visibility='default' binding='global' elf-symbol-id='tw_gguf_entry_integer@@TILEWRIGHT_0'>
      <parameter type-id='1f260c07'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_gguf_entry_name' mangled-name='tw_gguf_entry_name' visibility='default' binding='global' elf-symbol-id='tw_gguf_entry_name@@TILEWRIGHT_0'>
      <parameter type-id='1f260c07'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='7d3cd834'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_gguf_entry_real' mangled-name='tw_gguf_entry_real' visibility='default' binding='global' elf-symbol-id='tw_gguf_entry_real@@TILEWRIGHT_0'>
      <parameter type-id='1f260c07'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='7408d286'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_gguf_entry_text' mangled-name='tw_gguf_entry_text' visibility='default' binding='global' elf-symbol-id='tw_gguf_entry_text@@TILEWRIGHT_0'>
      <parameter type-id='1f260c07'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='7d3cd834'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_gguf_get' mangled-name='tw_gguf_get' visibility='default' binding='global' elf-symbol-id='tw_gguf_get@@TILEWRIGHT_0'>
      <parameter type-id='1f260c07'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_gguf_open' mangled-name='tw_gguf_open' visibility='default' binding='global' elf-symbol-id='tw_gguf_open@@TILEWRIGHT_0'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='1f10a9cc'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_gguf_tensor_data' mangled-name='tw_gguf_tensor_data' visibility='default' binding='global' elf-symbol-id='tw_gguf_tensor_data@@TILEWRIGHT_0'>
      <parameter type-id='1f260c07'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='63e171df'/>
      <parameter type-id='78c01427'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_gguf_tensor_find' mangled-name='tw_gguf_tensor_find' visibility='default' binding='global' elf-symbol-id='tw_gguf_tensor_find@@TILEWRIGHT_0'>
      <parameter type-id='1f260c07'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_gguf_tensor_get' mangled-name='tw_gguf_tensor_get' visibility='default' binding='global' elf-symbol-id='tw_gguf_tensor_get@@TILEWRIGHT_0'>
      <parameter type-id='1f260c07'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_gguf_tensor_name' mangled-name='tw_gguf_tensor_name' visibility='default' binding='global' elf-symbol-id='tw_gguf_tensor_name@@TILEWRIGHT_0'>
      <parameter type-id='1f260c07'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='7d3cd834'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_gguf_tensor_size' mangled-name='tw_gguf_tensor_size' visibility='default' binding='global' elf-symbol-id='tw_gguf_tensor_size@@TILEWRIGHT_0'>
      <parameter type-id='1f260c07'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_half_to_float' mangled-name='tw_half_to_float' visibility='default' binding='global' elf-symbol-id='tw_half_to_float@@TILEWRIGHT_0'>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='7408d286'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_level_get' mangled-name='tw_level_get' visibility='default' binding='global' elf-symbol-id='tw_level_get@@TILEWRIGHT_0'>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_lookup' mangled-name='tw_lookup' visibility='default' binding='global' elf-symbol-id='tw_lookup@@TILEWRIGHT_0'>
      <parameter type-id='a88e54ff'/>
      <parameter type-id='1f526493'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='361f7a7d'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_matmul' mangled-name='tw_matmul' visibility='default' binding='global' elf-symbol-id='tw_matmul@@TILEWRIGHT_0'>
      <parameter type-id='a88e54ff'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='bc47ccdc'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='361f7a7d'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_matmul_experts' mangled-name='tw_matmul_experts' visibility='default' binding='global' elf-symbol-id='tw_matmul_experts@@TILEWRIGHT_0'>
      <parameter type-id='a88e54ff'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='bc47ccdc'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='1f526493'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='361f7a7d'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_pack' mangled-name='tw_pack' visibility='default' binding='global' elf-symbol-id='tw_pack@@TILEWRIGHT_0'>
      <parameter type-id='0c045cc9'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_packing_create' mangled-name='tw_packing_create' visibility='default' binding='global' elf-symbol-id='tw_packing_create@@TILEWRIGHT_0'>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='de902290'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_packing_get' mangled-name='tw_packing_get' visibility='default' binding='global' elf-symbol-id='tw_packing_get@@TILEWRIGHT_0'>
      <parameter type-id='0c045cc9'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_packing_index' mangled-name='tw_packing_index' visibility='default' binding='global' elf-symbol-id='tw_packing_index@@TILEWRIGHT_0'>
      <parameter type-id='0c045cc9'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_partitioner_borders_crossed' mangled-name='tw_partitioner_borders_crossed' visibility='default' binding='global' elf-symbol-id='tw_partitioner_borders_crossed@@TILEWRIGHT_0'>
      <parameter type-id='c46b9593'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_partitioner_create' mangled-name='tw_partitioner_create' visibility='default' binding='global' elf-symbol-id='tw_partitioner_create@@TILEWRIGHT_0'>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='f9fed3d8'/>
      <parameter type-id='a335a01a'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_partitioner_estimate' mangled-name='tw_partitioner_estimate' visibility='default' binding='global' elf-symbol-id='tw_partitioner_estimate@@TILEWRIGHT_0'>
      <parameter type-id='c46b9593'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='7408d286'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_partitioner_export' mangled-name='tw_partitioner_export' visibility='default' binding='global' elf-symbol-id='tw_partitioner_export@@TILEWRIGHT_0'>
      <parameter type-id='c46b9593'/>
      <parameter type-id='cb785ebf'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_partitioner_export_worker' mangled-name='tw_partitioner_export_worker' visibility='default' binding='global' elf-symbol-id='tw_partitioner_export_worker@@TILEWRIGHT_0'>
      <parameter type-id='c46b9593'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='cb785ebf'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_partitioner_get' mangled-name='tw_partitioner_get' visibility='default' binding='global' elf-symbol-id='tw_partitioner_get@@TILEWRIGHT_0'>
      <parameter type-id='c46b9593'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_partitioner_iteration_get' mangled-name='tw_partitioner_iteration_get' visibility='default' binding='global' elf-symbol-id='tw_partitioner_iteration_get@@TILEWRIGHT_0'>
      <parameter type-id='c46b9593'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_partitioner_options_create' mangled-name='tw_partitioner_options_create' visibility='default' binding='global' elf-symbol-id='tw_partitioner_options_create@@TILEWRIGHT_0'>
      <parameter type-id='c629906f'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_partitioner_options_set' mangled-name='tw_partitioner_options_set' visibility='default' binding='global' elf-symbol-id='tw_partitioner_options_set@@TILEWRIGHT_0'>
      <parameter type-id='042bef1f'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='9da381c4'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_partitioner_options_set_weight' mangled-name='tw_partitioner_options_set_weight' visibility='default' binding='global' elf-symbol-id='tw_partitioner_options_set_weight@@TILEWRIGHT_0'>
      <parameter type-id='042bef1f'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='a0eb0f08'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_partitioner_tile_at' mangled-name='tw_partitioner_tile_at' visibility='default' binding='global' elf-symbol-id='tw_partitioner_tile_at@@TILEWRIGHT_0'>
      <parameter type-id='c46b9593'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_partitioner_tile_get' mangled-name='tw_partitioner_tile_get' visibility='default' binding='global' elf-symbol-id='tw_partitioner_tile_get@@TILEWRIGHT_0'>
      <parameter type-id='c46b9593'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_partitioner_tiles_covered' mangled-name='tw_partitioner_tiles_covered' visibility='default' binding='global' elf-symbol-id='tw_partitioner_tiles_covered@@TILEWRIGHT_0'>
      <parameter type-id='c46b9593'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_partitioner_worker_get' mangled-name='tw_partitioner_worker_get' visibility='default' binding='global' elf-symbol-id='tw_partitioner_worker_get@@TILEWRIGHT_0'>
      <parameter type-id='c46b9593'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_partitioner_workspace' mangled-name='tw_partitioner_workspace' visibility='default' binding='global' elf-symbol-id='tw_partitioner_workspace@@TILEWRIGHT_0'>
      <parameter type-id='c46b9593'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_plan_create' mangled-name='tw_plan_create' visibility='default' binding='global' elf-symbol-id='tw_plan_create@@TILEWRIGHT_0'>
      <parameter type-id='a88e54ff'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='14a36756'/>
      <parameter type-id='c11465ea'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_plan_create_for_shape' mangled-name='tw_plan_create_for_shape' visibility='default' binding='global' elf-symbol-id='tw_plan_create_for_shape@@TILEWRIGHT_0'>
      <parameter type-id='1f202761'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='14a36756'/>
      <parameter type-id='c11465ea'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_plan_get' mangled-name='tw_plan_get' visibility='default' binding='global' elf-symbol-id='tw_plan_get@@TILEWRIGHT_0'>
      <parameter type-id='e9576325'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_plan_load' mangled-name='tw_plan_load' visibility='default' binding='global' elf-symbol-id='tw_plan_load@@TILEWRIGHT_0'>
      <parameter type-id='a88e54ff'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='14a36756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='c11465ea'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_plan_options_create' mangled-name='tw_plan_options_create' visibility='default' binding='global' elf-symbol-id='tw_plan_options_create@@TILEWRIGHT_0'>
      <parameter type-id='ef3a80bf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_plan_options_set' mangled-name='tw_plan_options_set' visibility='default' binding='global' elf-symbol-id='tw_plan_options_set@@TILEWRIGHT_0'>
      <parameter type-id='6202af8f'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='9da381c4'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_plan_options_set_kernel' mangled-name='tw_plan_options_set_kernel' visibility='default' binding='global' elf-symbol-id='tw_plan_options_set_kernel@@TILEWRIGHT_0'>
      <parameter type-id='6202af8f'/>
      <parameter type-id='80f4b756'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_plan_options_set_partitioner' mangled-name='tw_plan_options_set_partitioner' visibility='default' binding='global' elf-symbol-id='tw_plan_options_set_partitioner@@TILEWRIGHT_0'>
      <parameter type-id='6202af8f'/>
      <parameter type-id='c46b9593'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_plan_options_set_tiling' mangled-name='tw_plan_options_set_tiling' visibility='default' binding='global' elf-symbol-id='tw_plan_options_set_tiling@@TILEWRIGHT_0'>
      <parameter type-id='6202af8f'/>
      <parameter type-id='2b6127bd'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_plan_partitioner' mangled-name='tw_plan_partitioner' visibility='default' binding='global' elf-symbol-id='tw_plan_partitioner@@TILEWRIGHT_0'>
      <parameter type-id='e9576325'/>
      <parameter type-id='a335a01a'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_plan_tasks' mangled-name='tw_plan_tasks' visibility='default' binding='global' elf-symbol-id='tw_plan_tasks@@TILEWRIGHT_0'>
      <parameter type-id='e9576325'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_plan_text' mangled-name='tw_plan_text' visibility='default' binding='global' elf-symbol-id='tw_plan_text@@TILEWRIGHT_0'>
      <parameter type-id='e9576325'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='7d3cd834'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_plan_tiling' mangled-name='tw_plan_tiling' visibility='default' binding='global' elf-symbol-id='tw_plan_tiling@@TILEWRIGHT_0'>
      <parameter type-id='e9576325'/>
      <parameter type-id='6f163582'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_plan_tune' mangled-name='tw_plan_tune' visibility='default' binding='global' elf-symbol-id='tw_plan_tune@@TILEWRIGHT_0'>
      <parameter type-id='a88e54ff'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='14a36756'/>
      <parameter type-id='c11465ea'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_q4k_matvec_create' mangled-name='tw_q4k_matvec_create' visibility='default' binding='global' elf-symbol-id='tw_q4k_matvec_create@@TILEWRIGHT_0'>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='6f20a8da'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_q4k_matvec_get' mangled-name='tw_q4k_matvec_get' visibility='default' binding='global' elf-symbol-id='tw_q4k_matvec_get@@TILEWRIGHT_0'>
      <parameter type-id='8e7a46f5'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_q4k_matvec_intensity' mangled-name='tw_q4k_matvec_intensity' visibility='default' binding='global' elf-symbol-id='tw_q4k_matvec_intensity@@TILEWRIGHT_0'>
      <parameter type-id='8e7a46f5'/>
      <parameter type-id='7408d286'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_q4k_matvec_parallel_rows' mangled-name='tw_q4k_matvec_parallel_rows' visibility='default' binding='global' elf-symbol-id='tw_q4k_matvec_parallel_rows@@TILEWRIGHT_0'>
      <parameter type-id='8e7a46f5'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_q4k_matvec_reference' mangled-name='tw_q4k_matvec_reference' visibility='default' binding='global' elf-symbol-id='tw_q4k_matvec_reference@@TILEWRIGHT_0'>
      <parameter type-id='8e7a46f5'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='bc47ccdc'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='361f7a7d'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_q4k_matvec_row_offset' mangled-name='tw_q4k_matvec_row_offset' visibility='default' binding='global' elf-symbol-id='tw_q4k_matvec_row_offset@@TILEWRIGHT_0'>
      <parameter type-id='8e7a46f5'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_q4k_matvec_tiling' mangled-name='tw_q4k_matvec_tiling' visibility='default' binding='global' elf-symbol-id='tw_q4k_matvec_tiling@@TILEWRIGHT_0'>
      <parameter type-id='8e7a46f5'/>
      <parameter type-id='6f163582'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_q4k_unpack_scales' mangled-name='tw_q4k_unpack_scales' visibility='default' binding='global' elf-symbol-id='tw_q4k_unpack_scales@@TILEWRIGHT_0'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='361f7a7d'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='361f7a7d'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_quantize' mangled-name='tw_quantize' visibility='default' binding='global' elf-symbol-id='tw_quantize@@TILEWRIGHT_0'>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='bc47ccdc'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_scale_distribution_column' mangled-name='tw_scale_distribution_column' visibility='default' binding='global' elf-symbol-id='tw_scale_distribution_column@@TILEWRIGHT_0'>
      <parameter type-id='9e107c27'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_scale_distribution_create' mangled-name='tw_scale_distribution_create' visibility='default' binding='global' elf-symbol-id='tw_scale_distribution_create@@TILEWRIGHT_0'>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='545a97b8'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_scale_distribution_create_for' mangled-name='tw_scale_distribution_create_for' visibility='default' binding='global' elf-symbol-id='tw_scale_distribution_create_for@@TILEWRIGHT_0'>
      <parameter type-id='98c0ac1f'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='545a97b8'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_scale_distribution_get' mangled-name='tw_scale_distribution_get' visibility='default' binding='global' elf-symbol-id='tw_scale_distribution_get@@TILEWRIGHT_0'>
      <parameter type-id='9e107c27'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_scale_distribution_output' mangled-name='tw_scale_distribution_output' visibility='default' binding='global' elf-symbol-id='tw_scale_distribution_output@@TILEWRIGHT_0'>
      <parameter type-id='9e107c27'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_scale_distribution_row' mangled-name='tw_scale_distribution_row' visibility='default' binding='global' elf-symbol-id='tw_scale_distribution_row@@TILEWRIGHT_0'>
      <parameter type-id='9e107c27'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_scale_distribution_slot' mangled-name='tw_scale_distribution_slot' visibility='default' binding='global' elf-symbol-id='tw_scale_distribution_slot@@TILEWRIGHT_0'>
      <parameter type-id='9e107c27'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_swizzle_bank_conflicts' mangled-name='tw_swizzle_bank_conflicts' visibility='default' binding='global' elf-symbol-id='tw_swizzle_bank_conflicts@@TILEWRIGHT_0'>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_swizzle_index' mangled-name='tw_swizzle_index' visibility='default' binding='global' elf-symbol-id='tw_swizzle_index@@TILEWRIGHT_0'>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_tensor_core_at' mangled-name='tw_tensor_core_at' visibility='default' binding='global' elf-symbol-id='tw_tensor_core_at@@TILEWRIGHT_0'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='a0668cd2'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_tensor_core_count' mangled-name='tw_tensor_core_count' visibility='default' binding='global' elf-symbol-id='tw_tensor_core_count@@TILEWRIGHT_0'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_tensor_core_create' mangled-name='tw_tensor_core_create' visibility='default' binding='global' elf-symbol-id='tw_tensor_core_create@@TILEWRIGHT_0'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='a0668cd2'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_tensor_core_create_wgmma' mangled-name='tw_tensor_core_create_wgmma' visibility='default' binding='global' elf-symbol-id='tw_tensor_core_create_wgmma@@TILEWRIGHT_0'>
      <parameter type-id='9da381c4'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='a0668cd2'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_tensor_core_execute' mangled-name='tw_tensor_core_execute' visibility='default' binding='global' elf-symbol-id='tw_tensor_core_execute@@TILEWRIGHT_0'>
      <parameter type-id='98c0ac1f'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='a6370261'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7408d286'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_tensor_core_get' mangled-name='tw_tensor_core_get' visibility='default' binding='global' elf-symbol-id='tw_tensor_core_get@@TILEWRIGHT_0'>
      <parameter type-id='98c0ac1f'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_tensor_core_select' mangled-name='tw_tensor_core_select' visibility='default' binding='global' elf-symbol-id='tw_tensor_core_select@@TILEWRIGHT_0'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='a0668cd2'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_tensor_core_text' mangled-name='tw_tensor_core_text' visibility='default' binding='global' elf-symbol-id='tw_tensor_core_text@@TILEWRIGHT_0'>
      <parameter type-id='98c0ac1f'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='7d3cd834'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_tile_index_a_offset' mangled-name='tw_tile_index_a_offset' visibility='default' binding='global' elf-symbol-id='tw_tile_index_a_offset@@TILEWRIGHT_0'>
      <parameter type-id='9ee826c5'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_tile_index_b_offset' mangled-name='tw_tile_index_b_offset' visibility='default' binding='global' elf-symbol-id='tw_tile_index_b_offset@@TILEWRIGHT_0'>
      <parameter type-id='9ee826c5'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_tile_index_c_offset' mangled-name='tw_tile_index_c_offset' visibility='default' binding='global' elf-symbol-id='tw_tile_index_c_offset@@TILEWRIGHT_0'>
      <parameter type-id='9ee826c5'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_tile_index_create' mangled-name='tw_tile_index_create' visibility='default' binding='global' elf-symbol-id='tw_tile_index_create@@TILEWRIGHT_0'>
      <parameter type-id='2b6127bd'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='f89656c6'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_tile_index_get' mangled-name='tw_tile_index_get' visibility='default' binding='global' elf-symbol-id='tw_tile_index_get@@TILEWRIGHT_0'>
      <parameter type-id='9ee826c5'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_tile_index_region' mangled-name='tw_tile_index_region' visibility='default' binding='global' elf-symbol-id='tw_tile_index_region@@TILEWRIGHT_0'>
      <parameter type-id='9ee826c5'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_tiling_check_cache' mangled-name='tw_tiling_check_cache' visibility='default' binding='global' elf-symbol-id='tw_tiling_check_cache@@TILEWRIGHT_0'>
      <parameter type-id='2b6127bd'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='9da381c4'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_tiling_create' mangled-name='tw_tiling_create' visibility='default' binding='global' elf-symbol-id='tw_tiling_create@@TILEWRIGHT_0'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='85498cc0'/>
      <parameter type-id='85498cc0'/>
      <parameter type-id='85498cc0'/>
      <parameter type-id='6f163582'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_tiling_create_preset' mangled-name='tw_tiling_create_preset' visibility='default' binding='global' elf-symbol-id='tw_tiling_create_preset@@TILEWRIGHT_0'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='6f163582'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_tiling_geometry' mangled-name='tw_tiling_geometry' visibility='default' binding='global' elf-symbol-id='tw_tiling_geometry@@TILEWRIGHT_0'>
      <parameter type-id='2b6127bd'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='8e7f3f75'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_tiling_get' mangled-name='tw_tiling_get' visibility='default' binding='global' elf-symbol-id='tw_tiling_get@@TILEWRIGHT_0'>
      <parameter type-id='2b6127bd'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_tiling_name' mangled-name='tw_tiling_name' visibility='default' binding='global' elf-symbol-id='tw_tiling_name@@TILEWRIGHT_0'>
      <parameter type-id='2b6127bd'/>
      <parameter type-id='7d3cd834'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_tiling_preset_name' mangled-name='tw_tiling_preset_name' visibility='default' binding='global' elf-symbol-id='tw_tiling_preset_name@@TILEWRIGHT_0'>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='7d3cd834'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_tiling_validate' mangled-name='tw_tiling_validate' visibility='default' binding='global' elf-symbol-id='tw_tiling_validate@@TILEWRIGHT_0'>
      <parameter type-id='2b6127bd'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_unpack' mangled-name='tw_unpack' visibility='default' binding='global' elf-symbol-id='tw_unpack@@TILEWRIGHT_0'>
      <parameter type-id='0c045cc9'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_unswizzle_index' mangled-name='tw_unswizzle_index' visibility='default' binding='global' elf-symbol-id='tw_unswizzle_index@@TILEWRIGHT_0'>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_workgroup_create' mangled-name='tw_workgroup_create' visibility='default' binding='global' elf-symbol-id='tw_workgroup_create@@TILEWRIGHT_0'>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='51f0bf87'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_workgroup_get' mangled-name='tw_workgroup_get' visibility='default' binding='global' elf-symbol-id='tw_workgroup_get@@TILEWRIGHT_0'>
      <parameter type-id='17c2c1b8'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_workgroup_region' mangled-name='tw_workgroup_region' visibility='default' binding='global' elf-symbol-id='tw_workgroup_region@@TILEWRIGHT_0'>
      <parameter type-id='17c2c1b8'/>
      <parameter type-id='9da381c4'/>
      <parameter type-id='3ff5601b'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_workgroup_validate' mangled-name='tw_workgroup_validate' visibility='default' binding='global' elf-symbol-id='tw_workgroup_validate@@TILEWRIGHT_0'>
      <parameter type-id='17c2c1b8'/>
      <parameter type-id='9da381c4'/>
      <return type-id='d391e978'/>
    </function-decl>
    <function-decl name='tw_buffer_destroy' mangled-name='tw_buffer_destroy' visibility='default' binding='global' elf-symbol-id='tw_buffer_destroy@@TILEWRIGHT_0'>
      <parameter type-id='e3c3f89f'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tw_context_destroy' mangled-name='tw_context_destroy' visibility='default' binding='global' elf-symbol-id='tw_context_destroy@@TILEWRIGHT_0'>
      <parameter type-id='6a67d5fe'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tw_executor_destroy' mangled-name='tw_executor_destroy' visibility='default' binding='global' elf-symbol-id='tw_executor_destroy@@TILEWRIGHT_0'>
      <parameter type-id='d2f3a096'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tw_geometry_destroy' mangled-name='tw_geometry_destroy' visibility='default' binding='global' elf-symbol-id='tw_geometry_destroy@@TILEWRIGHT_0'>
      <parameter type-id='f8327ffd'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tw_gguf_destroy' mangled-name='tw_gguf_destroy' visibility='default' binding='global' elf-symbol-id='tw_gguf_destroy@@TILEWRIGHT_0'>
      <parameter type-id='f080feae'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tw_packing_destroy' mangled-name='tw_packing_destroy' visibility='default' binding='global' elf-symbol-id='tw_packing_destroy@@TILEWRIGHT_0'>
      <parameter type-id='ea332d1a'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tw_partitioner_destroy' mangled-name='tw_partitioner_destroy' visibility='default' binding='global' elf-symbol-id='tw_partitioner_destroy@@TILEWRIGHT_0'>
      <parameter type-id='01d6d794'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tw_partitioner_options_destroy' mangled-name='tw_partitioner_options_destroy' visibility='default' binding='global' elf-symbol-id='tw_partitioner_options_destroy@@TILEWRIGHT_0'>
      <parameter type-id='042bef1f'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tw_plan_destroy' mangled-name='tw_plan_destroy' visibility='default' binding='global' elf-symbol-id='tw_plan_destroy@@TILEWRIGHT_0'>
      <parameter type-id='df03dc84'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tw_plan_options_destroy' mangled-name='tw_plan_options_destroy' visibility='default' binding='global' elf-symbol-id='tw_plan_options_destroy@@TILEWRIGHT_0'>
      <parameter type-id='6202af8f'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tw_q4k_matvec_destroy' mangled-name='tw_q4k_matvec_destroy' visibility='default' binding='global' elf-symbol-id='tw_q4k_matvec_destroy@@TILEWRIGHT_0'>
      <parameter type-id='fc7823d4'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tw_scale_distribution_destroy' mangled-name='tw_scale_distribution_destroy' visibility='default' binding='global' elf-symbol-id='tw_scale_distribution_destroy@@TILEWRIGHT_0'>
      <parameter type-id='af46bc42'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tw_tensor_core_destroy' mangled-name='tw_tensor_core_destroy' visibility='default' binding='global' elf-symbol-id='tw_tensor_core_destroy@@TILEWRIGHT_0'>
      <parameter type-id='a5770b0c'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tw_tile_index_destroy' mangled-name='tw_tile_index_destroy' visibility='default' binding='global' elf-symbol-id='tw_tile_index_destroy@@TILEWRIGHT_0'>
      <parameter type-id='50bb21c8'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tw_tiling_destroy' mangled-name='tw_tiling_destroy' visibility='default' binding='global' elf-symbol-id='tw_tiling_destroy@@TILEWRIGHT_0'>
      <parameter type-id='ade0ed9c'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='tw_workgroup_destroy' mangled-name='tw_workgroup_destroy' visibility='default' binding='global' elf-symbol-id='tw_workgroup_destroy@@TILEWRIGHT_0'>
      <parameter type-id='38e7d297'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <var-decl name='tw_status_code_values' type-id='d7f61a58' mangled-name='tw_status_code_values' visibility='default' elf-symbol-id='tw_status_code_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_type_values' type-id='8baede6a' mangled-name='tw_type_values' visibility='default' elf-symbol-id='tw_type_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_buffer_key_values' type-id='8d25aa98' mangled-name='tw_buffer_key_values' visibility='default' elf-symbol-id='tw_buffer_key_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_context_key_values' type-id='28175885' mangled-name='tw_context_key_values' visibility='default' elf-symbol-id='tw_context_key_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_context_text_key_values' type-id='8a3d7f9d' mangled-name='tw_context_text_key_values' visibility='default' elf-symbol-id='tw_context_text_key_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_limit_values' type-id='239672f9' mangled-name='tw_limit_values' visibility='default' elf-symbol-id='tw_limit_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_executor_flag_values' type-id='70016c86' mangled-name='tw_executor_flag_values' visibility='default' elf-symbol-id='tw_executor_flag_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_executor_key_values' type-id='d7f1eaab' mangled-name='tw_executor_key_values' visibility='default' elf-symbol-id='tw_executor_key_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_format_values' type-id='cab04569' mangled-name='tw_format_values' visibility='default' elf-symbol-id='tw_format_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_format_key_values' type-id='458e9ee9' mangled-name='tw_format_key_values' visibility='default' elf-symbol-id='tw_format_key_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_level_values' type-id='bda63608' mangled-name='tw_level_values' visibility='default' elf-symbol-id='tw_level_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_locality_values' type-id='99ff0b27' mangled-name='tw_locality_values' visibility='default' elf-symbol-id='tw_locality_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_level_key_values' type-id='8b52699c' mangled-name='tw_level_key_values' visibility='default' elf-symbol-id='tw_level_key_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_geometry_key_values' type-id='e3b0e65a' mangled-name='tw_geometry_key_values' visibility='default' elf-symbol-id='tw_geometry_key_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_prefetch_unit_values' type-id='be721b80' mangled-name='tw_prefetch_unit_values' visibility='default' elf-symbol-id='tw_prefetch_unit_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_gguf_key_values' type-id='051ad0bb' mangled-name='tw_gguf_key_values' visibility='default' elf-symbol-id='tw_gguf_key_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_gguf_tensor_key_values' type-id='d08cd795' mangled-name='tw_gguf_tensor_key_values' visibility='default' elf-symbol-id='tw_gguf_tensor_key_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_gguf_type_values' type-id='a15473c4' mangled-name='tw_gguf_type_values' visibility='default' elf-symbol-id='tw_gguf_type_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_gguf_entry_key_values' type-id='a4379464' mangled-name='tw_gguf_entry_key_values' visibility='default' elf-symbol-id='tw_gguf_entry_key_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_activation_values' type-id='96656a9a' mangled-name='tw_activation_values' visibility='default' elf-symbol-id='tw_activation_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_packing_layout_values' type-id='462a5da8' mangled-name='tw_packing_layout_values' visibility='default' elf-symbol-id='tw_packing_layout_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_packing_key_values' type-id='376de2e5' mangled-name='tw_packing_key_values' visibility='default' elf-symbol-id='tw_packing_key_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_swizzle_values' type-id='f2a9d06c' mangled-name='tw_swizzle_values' visibility='default' elf-symbol-id='tw_swizzle_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_policy_values' type-id='f0cae3ec' mangled-name='tw_policy_values' visibility='default' elf-symbol-id='tw_policy_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_reduction_values' type-id='59f12f47' mangled-name='tw_reduction_values' visibility='default' elf-symbol-id='tw_reduction_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_role_values' type-id='50fd89ea' mangled-name='tw_role_values' visibility='default' elf-symbol-id='tw_role_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_partitioner_option_values' type-id='a04e1909' mangled-name='tw_partitioner_option_values' visibility='default' elf-symbol-id='tw_partitioner_option_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_cost_weight_values' type-id='3cc2929c' mangled-name='tw_cost_weight_values' visibility='default' elf-symbol-id='tw_cost_weight_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_partitioner_key_values' type-id='431621cf' mangled-name='tw_partitioner_key_values' visibility='default' elf-symbol-id='tw_partitioner_key_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_worker_key_values' type-id='8cfe6408' mangled-name='tw_worker_key_values' visibility='default' elf-symbol-id='tw_worker_key_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_output_tile_key_values' type-id='cd02522c' mangled-name='tw_output_tile_key_values' visibility='default' elf-symbol-id='tw_output_tile_key_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_iteration_key_values' type-id='69ea7ef9' mangled-name='tw_iteration_key_values' visibility='default' elf-symbol-id='tw_iteration_key_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_workspace_key_values' type-id='47ef2d9b' mangled-name='tw_workspace_key_values' visibility='default' elf-symbol-id='tw_workspace_key_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_estimate_key_values' type-id='2ab2f058' mangled-name='tw_estimate_key_values' visibility='default' elf-symbol-id='tw_estimate_key_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_segment_column_values' type-id='e68274ee' mangled-name='tw_segment_column_values' visibility='default' elf-symbol-id='tw_segment_column_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_fast_division_key_values' type-id='7b6ade5a' mangled-name='tw_fast_division_key_values' visibility='default' elf-symbol-id='tw_fast_division_key_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_plan_option_values' type-id='53f30abf' mangled-name='tw_plan_option_values' visibility='default' elf-symbol-id='tw_plan_option_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_plan_key_values' type-id='af6af601' mangled-name='tw_plan_key_values' visibility='default' elf-symbol-id='tw_plan_key_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_plan_origin_values' type-id='5ccbf3ec' mangled-name='tw_plan_origin_values' visibility='default' elf-symbol-id='tw_plan_origin_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_plan_text_key_values' type-id='095e0a51' mangled-name='tw_plan_text_key_values' visibility='default' elf-symbol-id='tw_plan_text_key_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_q4k_size_values' type-id='bdbaa4f8' mangled-name='tw_q4k_size_values' visibility='default' elf-symbol-id='tw_q4k_size_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_q4k_matvec_key_values' type-id='6cfad801' mangled-name='tw_q4k_matvec_key_values' visibility='default' elf-symbol-id='tw_q4k_matvec_key_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_scale_regime_values' type-id='940db9e2' mangled-name='tw_scale_regime_values' visibility='default' elf-symbol-id='tw_scale_regime_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_scale_distribution_key_values' type-id='b7e18ff3' mangled-name='tw_scale_distribution_key_values' visibility='default' elf-symbol-id='tw_scale_distribution_key_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_element_values' type-id='1b52f002' mangled-name='tw_element_values' visibility='default' elf-symbol-id='tw_element_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_operand_values' type-id='e7723317' mangled-name='tw_operand_values' visibility='default' elf-symbol-id='tw_operand_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_tensor_core_flag_values' type-id='b9977aae' mangled-name='tw_tensor_core_flag_values' visibility='default' elf-symbol-id='tw_tensor_core_flag_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_tensor_core_key_values' type-id='e6f5c1d3' mangled-name='tw_tensor_core_key_values' visibility='default' elf-symbol-id='tw_tensor_core_key_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_tensor_core_text_key_values' type-id='4511d0d3' mangled-name='tw_tensor_core_text_key_values' visibility='default' elf-symbol-id='tw_tensor_core_text_key_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_fragment_key_values' type-id='3fedae36' mangled-name='tw_fragment_key_values' visibility='default' elf-symbol-id='tw_fragment_key_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_tiling_backend_values' type-id='151b0af6' mangled-name='tw_tiling_backend_values' visibility='default' elf-symbol-id='tw_tiling_backend_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_orientation_values' type-id='692e85fc' mangled-name='tw_orientation_values' visibility='default' elf-symbol-id='tw_orientation_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_tiling_key_values' type-id='4313c2f9' mangled-name='tw_tiling_key_values' visibility='default' elf-symbol-id='tw_tiling_key_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_tile_index_key_values' type-id='ca5b6a19' mangled-name='tw_tile_index_key_values' visibility='default' elf-symbol-id='tw_tile_index_key_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_region_key_values' type-id='94ef6f92' mangled-name='tw_region_key_values' visibility='default' elf-symbol-id='tw_region_key_values@@TILEWRIGHT_0'/>
    <var-decl name='tw_workgroup_key_values' type-id='a4b3fcd2' mangled-name='tw_workgroup_key_values' visibility='default' elf-symbol-id='tw_workgroup_key_values@@TILEWRIGHT_0'/>
  </abi-instr>
</abi-corpus>
