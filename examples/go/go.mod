module multiply

go 1.19

require tilewright v0.1.0

replace tilewright => ../../bindings/go
