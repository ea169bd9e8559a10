// The Go twin of bindings/tests/bench.c.
package main

import (
	"fmt"
	"math"
	"os"
	"strconv"
	"sync"
	"time"

	tw "tilewright"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func main() {
	number := func(i int) int64 { return must(strconv.ParseInt(os.Args[i], 10, 64)) }
	m, threads, calls, rounds := number(3), number(4), number(5), number(6)
	weights := must(must(tw.OpenGguf(os.Args[1])).Matrix("square"))
	executor := must(tw.NewExecutor(must(tw.NewContext("cpu", 0)), weights, 0))
	plan := must(tw.NewPlan(executor, m, nil))

	var group sync.WaitGroup
	callers := make([]func(), threads)
	for i := range callers {
		x, y := make([]float32, m*weights.K+1), make([]float32, m*weights.N+1)
		for j := range x {
			x[j] = 1
		}
		workspace := make([]byte, must(plan.Get(tw.PlanKeyWorkspaceBytes))+1)
		call := map[string]func() error{
			"get":     func() error { _, err := executor.Get(tw.ExecutorKeyN); return err },
			"matmul":  func() error { return executor.Matmul(m, x, y) },
			"execute": func() error { return plan.Execute(executor, tw.Host(x), tw.Host(y), tw.Host(workspace), tw.Stream{}) },
		}[os.Args[2]]
		callers[i] = func() {
			defer group.Done()
			for done := int64(0); done < calls; done++ {
				must(0, call())
			}
		}
	}
	best := math.Inf(1)
	for ; rounds > 0; rounds-- {
		start := time.Now()
		group.Add(len(callers))
		for _, run := range callers[1:] {
			go run()
		}
		callers[0]()
		group.Wait()
		best = math.Min(best, float64(time.Since(start)))
	}
	fmt.Printf("%.1f\n", best/float64(calls*threads))
}
