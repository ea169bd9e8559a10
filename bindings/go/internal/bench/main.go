// The Go twin of bindings/tests/bench.c.
package main

import (
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	tw "tilewright"
)

const (
	experts, choices = 4, 2
	caseTime         = 100 * time.Millisecond
	leastRoundTime   = 200 * time.Microsecond
)

var cpu = must(tw.NewContext("cpu", 0))

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func load(name string, weights tw.Matrix) *tw.Executor {
	switch name {
	case "borrowed":
		return must(tw.NewExecutor(cpu, weights, tw.ExecutorFlagBorrow))
	case "exact":
		return must(tw.NewExecutor(cpu, weights, tw.ExecutorFlagExact))
	case "experts":
		return must(tw.NewExperts(cpu, weights, 0, experts))
	case "gated":
		return must(load("", weights).Gate(load("", weights), tw.ActivationSilu))
	}
	return must(tw.NewExecutor(cpu, weights, 0))
}

// caller makes one call, on buffers of its own.
func caller(name string, weights tw.Matrix, executor *tw.Executor, m int64) func() error {
	plan := must(tw.NewPlan(executor, m, nil))
	floats := m*int64(math.Max(float64(weights.N), float64(weights.K))) + 1
	x, y, ids := make([]float32, floats), make([]float32, floats), make([]int32, m*choices)
	for i := range x {
		x[i] = float32(math.Sin(float64(i)))
	}
	end := int(weights.N)
	if name == "experts" {
		end = experts
	}
	for i := range ids {
		ids[i] = int32(i * 31 % end)
	}
	rows := must(weights.Data.Slice(0, must(tw.FormatBytes(weights.Format, m, weights.K))))
	workspace := make([]byte, must(plan.Get(tw.PlanKeyWorkspaceBytes))+1)
	if call, ok := map[string]func() error{
		"get":     func() error { _, err := executor.Get(tw.ExecutorKeyN); return err },
		"execute": func() error { return plan.Execute(executor, tw.Host(x), tw.Host(y), tw.Host(workspace), tw.Stream{}) },
		"pool": func() error {
			return plan.ExecuteInGoroutines(executor, tw.Host(x), nil, tw.Host(y), tw.Host(workspace))
		},
		"experts":    func() error { return executor.MatmulExperts(m, choices, x, ids, y) },
		"lookup":     func() error { return executor.Lookup(ids[:m], y) },
		"quantize":   func() error { return tw.Quantize(weights.Format, x[:m*weights.K], tw.Host(y)) },
		"dequantize": func() error { return tw.Dequantize(weights.Format, rows, y) },
		"pack":       func() error { return load("", weights).Close() },
		"open":       func() error { return must(tw.OpenGguf(os.Args[1])).Close() },
		"plan":       func() error { return must(tw.NewPlan(executor, m, nil)).Close() },
	}[name]; ok {
		return call
	}
	return func() error { return executor.Matmul(m, x, y) }
}

func bestTime(callers []func() error) float64 {
	best, calls := math.Inf(1), 1
	var group sync.WaitGroup
	run := func(call func() error) {
		defer group.Done()
		for done := 0; done < calls; done++ {
			must(0, call())
		}
	}
	for spent := time.Duration(0); spent < caseTime; {
		start := time.Now()
		group.Add(len(callers))
		for _, call := range callers[1:] {
			go run(call)
		}
		run(callers[0])
		group.Wait()
		round := time.Since(start)
		spent += round
		best = math.Min(best, float64(round)/float64(calls*len(callers)))
		if round < leastRoundTime*time.Duration(len(callers)*len(callers)) {
			calls *= 2
		}
	}
	return best
}

func main() {
	model := must(tw.OpenGguf(os.Args[1]))
	for _, text := range os.Args[2:] {
		words := strings.Split(text, ",")
		weights := must(model.Matrix(words[1]))
		executor := load(words[0], weights)
		callers := make([]func() error, must(strconv.Atoi(words[3])))
		for i := range callers {
			callers[i] = caller(words[0], weights, executor, must(strconv.ParseInt(words[2], 10, 64)))
		}
		fmt.Printf("%.1f\n", bestTime(callers))
		must(0, executor.Close())
	}
}
