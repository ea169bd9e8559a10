//! Handles, memory, errors and plain products.

mod common;

use std::thread;

use common::*;
use tilewright::*;

#[test]
fn results_have_the_bits_of_c() -> Result<()> {
    let (model, cpu) = open()?;
    let weights = model.matrix("small")?;
    let packed = Executor::new(&cpu, weights, PACKED)?;
    assert_eq!(product(&packed, M)?, bits(&floats("small-packed.f32")));
    assert_eq!(product(&Executor::borrow(&cpu, weights, PACKED)?, M)?, bits(&floats("small-borrowed.f32")));

    let plan = Plan::new(&packed, M, None)?;
    let mut y = vec![f32::NAN; (M * weights.n) as usize];
    let mut workspace = vec![0xff_u8; plan.get(PlanKey::WORKSPACE_BYTES)? as usize];
    plan.execute(&packed, &floats("x.f32"), &mut y, &mut workspace, Stream::DEFAULT)?;
    assert_eq!(bits(&y), bits(&floats("small-packed.f32")));
    Ok(())
}

#[test]
fn buffers_feed_a_plan_on_its_own_device_only() -> Result<()> {
    let (model, _) = open()?;
    let context = any_device()?;
    let executor = Executor::new(&context, model.matrix("small")?, PACKED)?;
    let plan = Plan::new(&executor, M, None)?;
    let buffer = |key| Buffer::new(&context, plan.get(key)?);
    let (mut x, mut y) = (buffer(PlanKey::X_BYTES)?, buffer(PlanKey::Y_BYTES)?);
    let mut workspace = buffer(PlanKey::WORKSPACE_BYTES)?;
    let mut host = floats("x.f32");
    x.write(0, Memory::from(&host).slice(0, plan.get(PlanKey::X_BYTES)? as usize)?)?;
    plan.execute(&executor, &x, &mut y, &mut workspace, Stream::DEFAULT)?;
    let expected = product(&executor, M)?;
    y.read(0, &mut host[..expected.len()])?;
    assert_eq!(bits(&host[..expected.len()]), expected);

    // SAFETY: every call refuses it unread.
    let elsewhere = unsafe { Memory::from_raw_parts(std::ptr::null(), 1 << 20, "hip:7") };
    let foreign = if context.get(ContextKey::IS_GPU)? == 1 { Memory::from(&host) } else { elsewhere };
    let refused = plan.execute(&executor, foreign, &mut y, &mut workspace, Stream::DEFAULT);
    assert_fails(refused, Status::INVALID_ARGUMENT, "x is on ");
    let weights = Matrix { data: foreign, ..model.matrix("small")? };
    assert_fails(Executor::borrow(&context, weights, PACKED), Status::INVALID_ARGUMENT, "weights is on ");
    assert_fails(dequantize(Format::Q4_K, elsewhere, &mut host), Status::INVALID_ARGUMENT, "blocks is on hip:7");
    Ok(())
}

#[test]
fn an_executor_outlives_the_model_and_context_that_made_it() -> Result<()> {
    let (model, cpu) = open()?;
    let executor = model.create_executor(model.tensor_find("small")?, 0, &cpu, ExecutorFlag::BORROW)?;
    drop((model, cpu));
    assert_eq!(thread::spawn(move || product(&executor, M)).join().unwrap()?, bits(&floats("small-borrowed.f32")));
    Ok(())
}

#[test]
fn misuse_is_an_error() -> Result<()> {
    let (model, cpu) = open()?;
    let weights = model.matrix("small")?;
    let executor = Executor::new(&cpu, weights, PACKED)?;
    let mut y = [7.0; 66];
    assert_fails(executor.matmul(1, &[0.0; 512], &mut y), Status::BUFFER_TOO_SMALL, "y holds 66 elements but needs 67");
    assert_fails(executor.matmul(1, &[], &mut y), Status::BUFFER_TOO_SMALL, "x holds 0");
    assert_eq!(y, [7.0; 66]);
    assert_fails(Executor::new(&cpu, Matrix { n: 68, ..weights }, PACKED), Status::BUFFER_TOO_SMALL, "weights");
    assert_fails(Executor::new(&cpu, weights, ExecutorFlag::BORROW), Status::INVALID_ARGUMENT, "Executor::borrow");
    assert_fails(weights.data.slice(1, usize::MAX), Status::INVALID_ARGUMENT, "pass the end");
    assert_fails(model.matrix("small\0"), Status::INVALID_ARGUMENT, "zero byte");
    assert_fails(executor.get(ExecutorKey(99)), Status::INVALID_ARGUMENT, "99");
    assert_fails(Gguf::open("absent.gguf"), Status::IO, "absent.gguf");
    Ok(())
}

#[test]
fn threads_share_handles_and_get_their_own_errors() -> Result<()> {
    let (model, cpu) = open()?;
    let executor = Executor::new(&cpu, model.matrix("square")?, PACKED)?;
    let work = |name: String| {
        assert_eq!(product(&executor, 1).unwrap(), bits(&floats("square-packed.f32")));
        (0..1000).for_each(|_| assert_fails(model.matrix(&name), Status::NOT_FOUND, &name));
    };
    thread::scope(|scope| (0..8).for_each(|i| drop(scope.spawn(move || work(format!("absent {i}"))))));
    Ok(())
}

#[test]
fn a_tensor_may_pass_2_gb() -> Result<()> {
    let (model, cpu) = open()?;
    let weights = model.matrix("huge")?;
    assert_eq!(weights.data.bytes(), 2_312_110_080);
    let y = product(&Executor::borrow(&cpu, weights, PACKED)?, 1)?;
    assert_eq!(y[y.len() - 1..], bits(&floats("huge-last-row.f32")));
    let last_row = Executor::borrow(&cpu, weights.shard(weights.n - 1..weights.n, 0..weights.k), PACKED)?;
    assert_eq!(product(&last_row, 1)?, y[y.len() - 1..]);
    Ok(())
}

#[test]
fn texts_are_utf8() -> Result<()> {
    let (model, _) = open()?;
    let entry = model.entry_find("naïve 🦙")?;
    assert_eq!(model.entry_text(entry, 0)?, "🦙 \u{fffd}");
    assert_eq!(model.entry_data(entry, 0)?, b"\xf0\x9f\xa6\x99 \xff");
    assert_eq!(format!("{:?} {:?}", format_find("q4_k")?, Format(99)), "Q4_K Format(99)");
    assert_eq!(version(), env!("CARGO_PKG_VERSION"));
    Ok(())
}

#[test]
fn planning_objects() -> Result<()> {
    let mut options = PartitionerOptions::new()?;
    options.set(PartitionerOption::POLICY, Policy::DATA_PARALLEL)?;
    let mut table = [-9; 12];
    Partitioner::new(8, 16, 32, 8, 8, 8, 4, Some(&options))?.export(&mut table)?;
    assert_eq!(table, [0, 0, 0, 0, 4, -1, 1, 0, 1, 0, 4, -1]);

    let mut packed = [0_u16; 6];
    Packing::new(PackingLayout::COLUMN_MAJOR, 2, 3, 1, 2)?.pack(3, &[1_u16, 2, 3, 4, 5, 6], &mut packed)?;
    assert_eq!(packed, [1, 4, 2, 5, 3, 6]);

    let core = TensorCore::select("sm80", TensorCoreFlag::ALLOW_TF32, Element::F32, Element::F32)?;
    assert_eq!(core.get(TensorCoreKey::INPUT_TYPE)?, Element::TF32.into());
    assert_eq!(half_to_float(float_to_half(-1.5)?)?, -1.5);
    Ok(())
}
