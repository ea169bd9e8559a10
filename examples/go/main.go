// Multiplies a row of ones by a tensor of a GGUF file.
package main

import (
	"fmt"
	"log"
	"os"

	"tilewright"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: multiply FILE.gguf TENSOR")
	}
	model := must(tilewright.OpenGguf(os.Args[1]))
	defer model.Close()
	context := must(tilewright.NewContext("cpu", 0))
	defer context.Close()
	weights := must(model.Matrix(os.Args[2]))
	executor := must(tilewright.NewExecutor(context, weights, 0))
	defer executor.Close()

	x, y := make([]float32, weights.K), make([]float32, weights.N)
	for i := range x {
		x[i] = 1
	}
	if err := executor.Matmul(1, x, y); err != nil {
		log.Fatal(err)
	}
	fmt.Println("y[0] =", y[0])
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
