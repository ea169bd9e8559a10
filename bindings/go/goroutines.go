package tilewright

import (
	"sync"
	"sync/atomic"
)

// Enough that a late or slow goroutine holds nobody up, and few enough that each streams through many weights.
const rangesPerGoroutine = 8

// ExecuteInGoroutines is [Plan.Execute] or [Plan.ExecuteExperts] for the CPU, with the same bits, on goroutines instead
// of the library's threads. Plan for them with [PlanOptionThreads]. ids is nil unless there are experts.
func (plan *Plan) ExecuteInGoroutines(executor *Executor, x Memory, ids []int32, y, workspace Memory) error {
	// Nothing may be closed between two tasks either.
	var c nativeCall
	defer c.end()
	c.use(plan.resource(), "plan")
	c.use(executor.resource(), "executor")
	if device := executor.resource().location(); c.err == nil && device != host {
		return invalid("the executor is on %s, but goroutines need it on %s", device, host)
	}
	c.read(x, host, "x")
	c.write(y, host, "y")
	if c.write(workspace, host, "workspace"); c.err != nil {
		return c.err
	}
	units, err := plan.Get(PlanKeyUnits)
	if err != nil {
		return err
	}
	phases, err := plan.Get(PlanKeyPhases)
	for phase := int64(0); phase < phases && err == nil; phase++ {
		var tasks int64
		if tasks, err = plan.Tasks(phase); err == nil {
			err = share(tasks, units, func(first, count int64) error {
				return plan.ExecuteTasks(executor, x, ids, y, workspace, phase, first, count)
			})
		}
	}
	return err
}

// share calls run on ranges that cover the tasks exactly once. It works too, and waits for ranges rather than for
// goroutines, so one that starts late costs nothing.
func share(tasks, goroutines int64, run func(first, count int64) error) error {
	if goroutines > tasks {
		goroutines = tasks
	}
	if goroutines <= 1 {
		return run(0, tasks)
	}
	ranges := goroutines * rangesPerGoroutine
	if ranges > tasks {
		ranges = tasks
	}
	var next atomic.Int64
	var failure atomic.Pointer[error]
	var unfinished sync.WaitGroup
	unfinished.Add(int(ranges))
	work := func() {
		for i := next.Add(1) - 1; i < ranges; i = next.Add(1) - 1 {
			first := tasks * i / ranges
			if err := run(first, tasks*(i+1)/ranges-first); err != nil {
				failed := err // Only a failure moves to the heap.
				failure.Store(&failed)
			}
			unfinished.Done()
		}
	}
	for ; goroutines > 1; goroutines-- {
		go work()
	}
	work()
	unfinished.Wait()
	if err := failure.Load(); err != nil {
		return *err
	}
	return nil
}
