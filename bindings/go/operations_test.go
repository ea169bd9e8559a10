// Fused executors, experts, row lookup and shards against float64, and plans that run in goroutines.
package tilewright_test

import (
	"io"
	"os"
	"os/exec"
	"runtime"
	"testing"

	tw "tilewright"
)

const exact, inPlace = tw.ExecutorFlagExact, tw.ExecutorFlagExact | tw.ExecutorFlagBorrow

// Two experts for each token, as in reference.c.
var ids = []int32{3, 0, 2, 2, -1, 1, 0, 3, 1, -1, 3, 3, 0, 1, 2, 0, -1, -1}

func expectNear(t *testing.T, got []float32, name string) {
	t.Helper()
	want := floats(name)
	expect(t, len(got), len(want))
	var wrong, size float32
	for i := range want {
		wrong += (got[i] - want[i]) * (got[i] - want[i])
		size += want[i] * want[i]
	}
	if !(wrong < 1e-10*size) {
		t.Errorf("%s: a squared error of %g in %g", name, wrong, size)
	}
}

func filled(context *tw.Context, values tw.Memory) *tw.Buffer {
	buffer := must(tw.NewBuffer(context, values.Size()))
	check(buffer.Write(0, values))
	return buffer
}

func closeAll(handles ...io.Closer) {
	for _, handle := range handles {
		check(handle.Close())
	}
	runtime.GC()
}

func TestFusedExecutorsKeepAllTheirWeightsAlive(t *testing.T) {
	// Each matrix is in a mapping of its own, so one that is released too soon is a crash.
	first, cpu := open()
	second, _ := open()
	plain := must(tw.NewExecutor(cpu, must(first.Matrix("gate")), inPlace))
	gate := must(plain.WithBias(activations))
	up := must(tw.NewExecutor(cpu, must(second.Matrix("up")), inPlace))
	joined, gated := must(gate.Join(up)), must(gate.Gate(up, tw.ActivationSilu))
	closeAll(first, second, cpu, plain, gate, up)
	expectError(t, errorOf(gated.Join(joined)), tw.StatusUnsupported, "gated")
	expectError(t, errorOf(joined.Join(up)), tw.ErrClosed, "next is closed")
	expectError(t, errorOf(joined.Join(nil)), tw.StatusInvalidArgument, "next is nil")
	expectNear(t, product(joined, tokens), "joined.f32")
	closeAll(joined)
	expectNear(t, product(gated, tokens), "gated.f32")
}

func TestExpertsAndRowsAreChosenById(t *testing.T) {
	model, cpu := open()
	gate := must(model.Matrix("gate"))
	fromFile := must(model.CreateExperts(must(model.TensorFind("gate")), cpu, exact))
	borrowed := must(tw.NewExperts(cpu, gate, inPlace, 4))
	stored := contents(gate.Data)
	closeAll(model)
	for _, stack := range []*tw.Executor{fromFile, borrowed} {
		y, rows := poisoned(18*24), poisoned(18*512)
		check(stack.MatmulExperts(tokens, 2, activations, ids, y))
		expectNear(t, y, "experts.f32")
		check(stack.Lookup(ids, rows))
		expect(t, rows, floats("lookup.f32"))
		blocks := make([]byte, len(stored))
		check(stack.Read(0, gate.N, tw.Host(blocks)))
		expect(t, blocks, stored)
		expectError(t, stack.MatmulExperts(1, 1, activations, []int32{4}, y), tw.StatusInvalidArgument, "4")
		expectError(t, stack.MatmulExperts(tokens, 2, activations, ids[1:], y), tw.StatusBufferTooSmall, "ids")
	}
	for _, count := range []int64{5, 0, -1} {
		expectError(t, errorOf(tw.NewExperts(cpu, gate, 0, count)), tw.StatusInvalidArgument, "do not divide")
	}
}

// TILEWRIGHT_DEVICE, such as cuda:0, moves this test off the CPU.
func TestFullCallsTakeIdsOnTheExecutorsDevice(t *testing.T) {
	model, context := open()
	if device := os.Getenv("TILEWRIGHT_DEVICE"); device != "" {
		context = must(tw.NewContext(device, 0))
	}
	stack := must(must(tw.NewExperts(context, must(model.Matrix("gate")), exact, 4)).WithBias(make([]float32, 96)))
	plan := planFor(stack, 2)
	host := poisoned(18 * 512)
	x, chosen, y := filled(context, tw.Host(activations)), filled(context, tw.Host(ids)), filled(context, tw.Host(host))
	workspace := must(tw.NewBuffer(context, must(plan.Get(tw.PlanKeyWorkspaceBytes))))
	check(plan.ExecuteExperts(stack, x.Memory(), chosen.Memory(), y.Memory(), workspace.Memory(), tw.Stream{}))
	check(y.Read(0, tw.Host(host)))
	expectNear(t, host[:18*24], "experts.f32")
	check(stack.ExecuteLookup(chosen.Memory(), tw.TypeF32, 0, y.Memory(), tw.Stream{}))
	check(y.Read(0, tw.Host(host)))
	expect(t, host, floats("lookup.f32"))

	refused := stack.ExecuteLookup(tw.UnsafeMemory(nil, 72, "hip:7"), tw.TypeF32, 0, y.Memory(), tw.Stream{})
	expectError(t, refused, tw.StatusInvalidArgument, "ids is on hip:7")
}

func TestAShardIsAPartOfAMatrix(t *testing.T) {
	model, cpu := open()
	gate := must(model.Matrix("gate"))
	fromFile := must(model.CreateShard(must(model.TensorFind("gate")), 1, cpu, exact, 5, 17, 64, 96))
	borrowed := must(tw.NewShard(cpu, gate, inPlace, 29, 17, 64, 96))
	expectError(t, errorOf(tw.NewShard(cpu, gate, 0, 0, 1, 0, 33)), tw.StatusQuantAlignment, "33 columns")
	closeAll(model)
	expectNear(t, product(fromFile, tokens), "shard.f32")
	expectNear(t, product(borrowed, tokens), "shard.f32")
}

func planFor(executor *tw.Executor, expertsPerToken int64) *tw.Plan {
	options := must(tw.NewPlanOptions())
	check(options.Set(tw.PlanOptionThreads, 4))
	check(options.Set(tw.PlanOptionExpertsPerToken, expertsPerToken))
	return must(tw.NewPlan(executor, tokens, options))
}

func inGoroutines(plan *tw.Plan, executor *tw.Executor, ids []int32) ([]float32, error) {
	y, workspace := poisoned(must(plan.Get(tw.PlanKeyYBytes))/4), poisoned(must(plan.Get(tw.PlanKeyWorkspaceBytes))/4+1)
	return y, plan.ExecuteInGoroutines(executor, tw.Host(activations), ids, tw.Host(y), tw.Host(workspace))
}

func TestGoroutinesGiveTheSameBitsAndTheLibraryStartsNoThread(t *testing.T) {
	// In a process of its own, where no other test has left threads that the library could use again.
	if only := "-test.run=^" + t.Name() + "$"; os.Args[len(os.Args)-1] != only {
		if output, err := exec.Command(os.Args[0], only).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return
	}
	before := foreignThreads()
	square := must(must(tw.OpenGguf(reference("model.gguf"))).Matrix("square"))
	alone := must(tw.NewContext("cpu", 1))
	dense := must(tw.NewExecutor(alone, square, 0))
	plan := planFor(dense, 1)
	expect(t, must(plan.Get(tw.PlanKeyUnits)), int64(4))
	expectBits(t, must(inGoroutines(plan, dense, nil)), floats("square-batch.f32"))

	stack := must(tw.NewExperts(alone, square, 0, 4))
	want := poisoned(18 * 1024)
	check(stack.MatmulExperts(tokens, 2, activations, ids, want))
	expectBits(t, must(inGoroutines(planFor(stack, 2), stack, ids)), want)
	expectError(t, errorOf(inGoroutines(planFor(stack, 2), stack, ids[1:])), tw.StatusBufferTooSmall, "ids")
	expectError(t, errorOf(inGoroutines(plan, stack, ids)), tw.StatusInvalidArgument, "the plan is for")
	expect(t, foreignThreads(), before)

	shared := must(tw.NewExecutor(must(tw.NewContext("cpu", 4)), square, 0))
	if product(shared, tokens); foreignThreads() == before {
		t.Error("the count misses the library's own threads")
	}
	closeAll(shared)
	expectError(t, errorOf(inGoroutines(plan, shared, nil)), tw.ErrClosed, "executor is closed")
}
