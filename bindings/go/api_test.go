// TILEWRIGHT_REFERENCE names the folder that bindings/tests/reference.c filled.
package tilewright_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	tw "tilewright"
)

const tokens = 9

var activations = floats("x.f32")

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func errorOf[T any](_ T, err error) error { return err }

func reference(name string) string { return filepath.Join(os.Getenv("TILEWRIGHT_REFERENCE"), name) }

func floats(name string) []float32 {
	data := must(os.ReadFile(reference(name)))
	values := make([]float32, len(data)/4)
	check(binary.Read(bytes.NewReader(data), binary.LittleEndian, values))
	return values
}

func open() (*tw.Gguf, *tw.Context) {
	return must(tw.OpenGguf(reference("model.gguf"))), must(tw.NewContext("cpu", 0))
}

func poisoned(count int64) []float32 {
	values := make([]float32, count)
	for i := range values {
		values[i] = float32(math.NaN())
	}
	return values
}

func product(executor *tw.Executor, m int64) []float32 {
	y := poisoned(m * must(executor.Get(tw.ExecutorKeyN)))
	check(executor.Matmul(m, activations, y))
	return y
}

func contents(memory tw.Memory) []byte {
	return must(io.ReadAll(io.NewSectionReader(memory, 0, memory.Size())))
}

func expect(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func expectBits(t *testing.T, got, want []float32) {
	t.Helper()
	expect(t, contents(tw.Host(got)), contents(tw.Host(want)))
}

func expectError(t *testing.T, err, kind error, words string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want %v with %q", err, kind, words)
	}
}

func inParallel(count int, work func(int)) {
	var group sync.WaitGroup
	group.Add(count)
	for i := 0; i < count; i++ {
		go func(i int) {
			defer group.Done()
			work(i)
		}(i)
	}
	group.Wait()
}

func TestResultsHaveTheBitsOfC(t *testing.T) {
	model, cpu := open()
	weights := must(model.Matrix("small"))
	packed := must(tw.NewExecutor(cpu, weights, 0))
	expectBits(t, product(packed, tokens), floats("small-packed.f32"))
	borrowed := must(tw.NewExecutor(cpu, weights, tw.ExecutorFlagBorrow))
	expectBits(t, product(borrowed, tokens), floats("small-borrowed.f32"))

	// cgo would refuse this array as void*, because of the pointer beside it.
	layer := &struct {
		plan *tw.Plan
		y    [tokens * 67]float32
	}{plan: must(tw.NewPlan(packed, tokens, nil))}
	workspace := make([]byte, must(layer.plan.Get(tw.PlanKeyWorkspaceBytes)))
	check(layer.plan.Execute(packed, tw.Host(activations), tw.Host(layer.y[:]), tw.Host(workspace), tw.Stream{}))
	expectBits(t, layer.y[:], floats("small-packed.f32"))
}

// TILEWRIGHT_DEVICE, such as cuda:0, moves this test off the CPU.
func TestBuffersFeedAPlanOnItsOwnDeviceOnly(t *testing.T) {
	model, context := open()
	host := tw.Host(activations)
	elsewhere := tw.UnsafeMemory(nil, host.Size(), "hip:7")
	foreign := elsewhere
	if device := os.Getenv("TILEWRIGHT_DEVICE"); device != "" {
		context, foreign = must(tw.NewContext(device, 0)), host
	}
	weights := must(model.Matrix("small"))
	executor := must(tw.NewExecutor(context, weights, 0))
	plan := must(tw.NewPlan(executor, tokens, nil))
	buffer := func(key tw.PlanKey) *tw.Buffer { return must(tw.NewBuffer(context, must(plan.Get(key)))) }
	x, y, workspace := buffer(tw.PlanKeyXBytes), buffer(tw.PlanKeyYBytes), buffer(tw.PlanKeyWorkspaceBytes)
	run := func(x tw.Memory) error { return plan.Execute(executor, x, y.Memory(), workspace.Memory(), tw.Stream{}) }
	check(x.Write(0, must(host.Slice(0, x.Memory().Size()))))
	check(run(x.Memory()))
	result := poisoned(tokens * weights.N)
	check(y.Read(0, tw.Host(result)))
	expectBits(t, result, product(executor, tokens))

	expectError(t, run(foreign), tw.StatusInvalidArgument, "x is on ")
	weights.Data = elsewhere
	expectError(t, errorOf(tw.NewExecutor(context, weights, 0)), tw.StatusInvalidArgument, "weights is on hip:7")
	expectError(t, tw.Dequantize(tw.FormatQ4_K, elsewhere, result), tw.StatusInvalidArgument, "blocks is on hip:7")
	check(x.Close())
	expectError(t, run(x.Memory()), tw.ErrClosed, "x is closed")
}

func TestABorrowerKeepsItsBytesAlive(t *testing.T) {
	model, cpu := open()
	weights := must(model.Matrix("square"))
	onFile := must(tw.NewExecutor(cpu, weights, tw.ExecutorFlagBorrow))
	want := product(onFile, 1)
	buffer := must(tw.NewBuffer(cpu, weights.Data.Size()))
	check(buffer.Write(0, weights.Data))
	weights.Data = buffer.Memory()
	onBuffer := must(tw.NewExecutor(cpu, weights, tw.ExecutorFlagBorrow))
	for _, handle := range []io.Closer{model, cpu, buffer} {
		check(handle.Close())
	}
	for _, executor := range []*tw.Executor{onFile, onBuffer} {
		runtime.GC()
		expectBits(t, product(executor, 1), want)
		check(executor.Close())
	}
}

func TestMisuseIsAnError(t *testing.T) {
	model, cpu := open()
	weights := must(model.Matrix("small"))
	executor := must(tw.NewExecutor(cpu, weights, 0))
	y := poisoned(66)
	expectError(t, executor.Matmul(1, activations, y), tw.StatusBufferTooSmall, "y holds 66 elements but needs 67")
	expectBits(t, y, poisoned(66))
	expectError(t, executor.Matmul(1, nil, y), tw.StatusInvalidArgument, "x is NULL")
	expectError(t, tw.Quantize(tw.FormatQ4_K, activations[:256], weights.Data), tw.StatusInvalidArgument, "read-only")
	expectError(t, errorOf(weights.Data.Slice(1, math.MaxInt64)), tw.StatusInvalidArgument, "pass the end")
	expectError(t, errorOf(model.Matrix("small\x00")), tw.StatusInvalidArgument, "zero byte")
	inSlice := weights
	inSlice.Data = tw.Host(contents(weights.Data))
	expectError(t, errorOf(tw.NewExecutor(cpu, inSlice, tw.ExecutorFlagBorrow)), tw.StatusInvalidArgument, "slice")
	for _, unmade := range []*tw.Executor{nil, {}} {
		expectError(t, unmade.Matmul(0, nil, nil), tw.StatusInvalidArgument, "executor is nil")
		expectError(t, unmade.Close(), tw.StatusInvalidArgument, "executor is nil")
	}
	expectError(t, errorOf(tw.NewPlan(executor, 1, &tw.PlanOptions{})), tw.StatusInvalidArgument, "options is nil")

	copied := *executor
	check(executor.Close())
	expectError(t, copied.Close(), tw.ErrClosed, "executor is closed")
	expectError(t, executor.Matmul(0, nil, nil), tw.ErrClosed, "executor is closed")
	check(model.Close())
	expectError(t, errorOf(tw.NewExecutor(cpu, weights, 0)), tw.ErrClosed, "weights is closed")
	expectError(t, errorOf(weights.Data.ReadAt(make([]byte, 1), 0)), tw.ErrClosed, "memory is closed")
}

func TestCloseDuringACallFailsAndHarmsNothing(t *testing.T) {
	model, cpu := open()
	want := floats("square-packed.f32")
	// A round proves nothing if Close lands between two calls, so it is repeated until one is refused.
	for refused := false; !refused; {
		executor := must(tw.NewExecutor(cpu, must(model.Matrix("square")), 0))
		started, ended := make(chan bool), make(chan error)
		go func() {
			y := product(executor, 1)
			close(started)
			var err error
			for err == nil {
				err = executor.Matmul(1, activations, y)
				expectBits(t, y, want)
			}
			ended <- err
		}()
		<-started
		for err := executor.Close(); err != nil; err = executor.Close() {
			expectError(t, err, tw.ErrInUse, "executor is in use")
			refused = true
		}
		expectError(t, <-ended, tw.ErrClosed, "executor is closed")
	}
}

func TestOptionsTakeOneChangeAtATime(t *testing.T) {
	options := must(tw.NewPlanOptions())
	inParallel(8, func(i int) {
		for round := 0; round < 1000; round++ {
			if err := options.SetKernel(strings.Repeat("k", i*round/2)); err != nil {
				expectError(t, err, tw.ErrInUse, "options is in use")
			}
		}
	})
	check(options.Close())
}

func TestGoroutinesGetTheirOwnErrors(t *testing.T) {
	model, _ := open()
	inParallel(64, func(i int) {
		name := fmt.Sprintf("absent %d.", i)
		for round := 0; round < 200; round++ {
			expectError(t, errorOf(model.TensorFind(name)), tw.StatusNotFound, name)
			runtime.Gosched()
		}
	})
}

// foreignThreads counts those that Go did not start. Go lists a thread of its own a moment before it exists, which
// makes a count too low, so this is the highest of a few.
func foreignThreads() (most int) {
	for i := 0; i < 10; i++ {
		tasks := len(must(os.ReadDir("/proc/self/task")))
		if own, _ := runtime.ThreadCreateProfile(nil); tasks-own > most {
			most = tasks - own
		}
		time.Sleep(time.Millisecond)
	}
	return most
}

func TestGoroutinesLeaveNoPileOfTeams(t *testing.T) {
	const team = 4
	model, _ := open()
	before := foreignThreads()
	executor := must(tw.NewExecutor(must(tw.NewContext("cpu", team)), must(model.Matrix("square")), 0))
	want := floats("square-packed.f32")
	inParallel(32, func(int) {
		for round := 0; round < 4; round++ {
			expectBits(t, product(executor, 1), want)
		}
	})
	// The first caller's own team, and the one that the context lends.
	if grown := foreignThreads() - before; grown > 2*team {
		t.Errorf("32 goroutines left %d threads", grown)
	}
	check(executor.Close())
}

func TestATensorMayPass2GB(t *testing.T) {
	model, cpu := open()
	weights := must(model.Matrix("huge"))
	expect(t, weights.Data.Size(), int64(2_312_110_080))
	y := product(must(tw.NewExecutor(cpu, weights, tw.ExecutorFlagBorrow)), 1)
	expectBits(t, y[len(y)-1:], floats("huge-last-row.f32"))
	lastRow := must(tw.NewShard(cpu, weights, tw.ExecutorFlagBorrow, weights.N-1, 1, 0, weights.K))
	expectBits(t, product(lastRow, 1), y[len(y)-1:])
}

func TestTextsKeepTheirBytes(t *testing.T) {
	model, _ := open()
	entry := must(model.EntryFind("naïve 🦙"))
	expect(t, must(model.EntryText(entry, 0)), "🦙 \xff")
	expect(t, string(contents(must(model.EntryData(entry, 0)))), "🦙 \xff")
	expect(t, must(tw.FormatFind("q4_k")), tw.FormatQ4_K)
}

func TestPlanningObjects(t *testing.T) {
	options := must(tw.NewPartitionerOptions())
	check(options.Set(tw.PartitionerOptionPolicy, int64(tw.PolicyDataParallel)))
	table := make([]int64, 12)
	check(must(tw.NewPartitioner(8, 16, 32, 8, 8, 8, 4, options)).Export(table))
	expect(t, table, []int64{0, 0, 0, 0, 4, -1, 1, 0, 1, 0, 4, -1})

	packed := make([]uint16, 6)
	packing := must(tw.NewPacking(tw.PackingLayoutColumnMajor, 2, 3, 1, 2))
	check(packing.Pack(3, tw.Host([]uint16{1, 2, 3, 4, 5, 6}), tw.Host(packed)))
	expect(t, packed, []uint16{1, 4, 2, 5, 3, 6})

	core := must(tw.SelectTensorCore("sm80", tw.TensorCoreFlagAllowTf32, tw.ElementF32, tw.ElementF32))
	expect(t, tw.Element(must(core.Get(tw.TensorCoreKeyInputType))), tw.ElementTF32)
	expect(t, must(tw.HalfToFloat(must(tw.FloatToHalf(-1.5)))), -1.5)
}
