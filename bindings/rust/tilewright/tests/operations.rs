//! Fused executors, experts, row lookup and shards, against float64.

mod common;

use common::*;
use tilewright::*;

const EXACT: ExecutorFlag = ExecutorFlag::EXACT;

#[track_caller]
fn assert_near(got: &[u32], name: &str) {
    let want = floats(name);
    assert_eq!(got.len(), want.len());
    let error: f32 = got.iter().zip(&want).map(|(got, want)| (f32::from_bits(*got) - want).powi(2)).sum();
    assert!(error < 1e-10 * want.iter().map(|want| want * want).sum::<f32>(), "{name}: {error}");
}

#[test]
fn fused_executors_outlive_their_parts() -> Result<()> {
    let (model, cpu) = open()?;
    let up = Executor::borrow(&cpu, model.matrix("up")?, EXACT)?;
    let gate = Executor::new(&cpu, model.matrix("gate")?, EXACT)?.with_bias(&floats("x.f32"))?;
    let (joined, gated) = (gate.join(&up)?, gate.gate(&up, Activation::SILU)?);
    drop((gate, up, cpu));
    assert_near(&product(&joined, M)?, "joined.f32");
    assert_near(&product(&gated, M)?, "gated.f32");
    assert_fails(gated.join(&joined), Status::UNSUPPORTED, "gated");
    Ok(())
}

#[test]
fn experts_and_rows_are_chosen_by_id() -> Result<()> {
    let (model, cpu) = open()?;
    let (gate, x) = (model.matrix("gate")?, floats("x.f32"));
    let from_file = model.create_experts(model.tensor_find("gate")?, &cpu, EXACT)?;
    for stack in [from_file, Executor::borrow(&cpu, gate.experts(4), EXACT)?] {
        let (mut y, mut rows) = ([f32::NAN; 18 * 24], [f32::NAN; 18 * 512]);
        stack.matmul_experts(M, 2, &x, &IDS, &mut y)?;
        assert_near(&bits(&y), "experts.f32");
        stack.lookup(&IDS, &mut rows)?;
        assert_eq!(rows[..], floats("lookup.f32"));
        let mut blocks = vec![0_u8; gate.data.bytes()];
        stack.read(0, gate.n, &mut blocks)?;
        assert_eq!(blocks, model.tensor_data(model.tensor_find("gate")?)?);
        assert_fails(stack.matmul_experts(1, 1, &x, &[4], &mut y), Status::INVALID_ARGUMENT, "4");
        assert_fails(stack.matmul_experts(M, 2, &x, &IDS[1..], &mut y), Status::BUFFER_TOO_SMALL, "ids");
    }
    for count in [5, 0, -1] {
        assert_fails(Executor::new(&cpu, gate.experts(count), PACKED), Status::INVALID_ARGUMENT, "do not divide");
    }
    Ok(())
}

#[test]
fn full_calls_take_ids_on_the_executors_device() -> Result<()> {
    let ((model, _), context) = (open()?, any_device()?);
    let stack = Executor::new(&context, model.matrix("gate")?.experts(4), EXACT)?.with_bias(&[0.0; 96])?;
    let mut options = PlanOptions::new()?;
    options.set(PlanOption::EXPERTS_PER_TOKEN, 2)?;
    let plan = Plan::new(&stack, M, Some(&options))?;
    let filled = |values: Memory| {
        let mut buffer = Buffer::new(&context, values.bytes() as i64)?;
        buffer.write(0, values).map(|()| buffer)
    };
    let mut host = [f32::NAN; 18 * 512];
    let (x, ids, mut y) = (filled((&floats("x.f32")).into())?, filled((&IDS).into())?, filled((&host).into())?);
    let mut workspace = Buffer::new(&context, plan.get(PlanKey::WORKSPACE_BYTES)?)?;
    plan.execute_experts(&stack, &x, &ids, &mut y, &mut workspace, Stream::DEFAULT)?;
    y.read(0, &mut host)?;
    assert_near(&bits(&host[..18 * 24]), "experts.f32");
    stack.execute_lookup(&ids, Type::F32, 0, &mut y, Stream::DEFAULT)?;
    y.read(0, &mut host)?;
    assert_eq!(host[..], floats("lookup.f32"));

    // SAFETY: every call refuses it unread.
    let elsewhere = unsafe { Memory::from_raw_parts(std::ptr::null(), 72, "hip:7") };
    let refused = stack.execute_lookup(elsewhere, Type::F32, 0, &mut y, Stream::DEFAULT);
    assert_fails(refused, Status::INVALID_ARGUMENT, "ids is on hip:7");
    Ok(())
}

#[test]
fn a_shard_is_a_part_of_a_matrix() -> Result<()> {
    let (model, cpu) = open()?;
    let gate = model.matrix("gate")?;
    let from_file = model.create_shard(model.tensor_find("gate")?, 1, &cpu, EXACT, 5, 17, 64, 96)?;
    for shard in [from_file, Executor::borrow(&cpu, gate.shard(29..46, 64..160), EXACT)?] {
        assert_near(&product(&shard, M)?, "shard.f32");
    }
    assert_fails(Executor::new(&cpu, gate.shard(0..1, 0..33), PACKED), Status::QUANT_ALIGNMENT, "33 columns");
    assert_fails(Executor::new(&cpu, gate.shard(i64::MIN..i64::MAX, 0..32), PACKED), Status::INVALID_ARGUMENT, "rows");
    Ok(())
}
