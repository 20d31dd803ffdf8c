package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/safegh/safegh/internal/dev/fakegithub"
)

const (
	logSize  = 100 << 20
	maxLogMB = 50
)

func init() {
	register("failures", "`pr failures` on a 100 MB log, in one run", measureFailures)
}

func measureFailures(b *bench) error {
	const stamp = "2026-01-05T10:00:00.0000000Z "
	b.row("log", "peak memory", "time", "bytes printed")
	for _, shape := range []struct{ name, unit string }{
		{name: "passing tests", unit: stamp + "tests/test_price.py::test_total[17] \x1b[32mPASSED\x1b[0m [ 50%]\r\n"},
		{name: "errors", unit: stamp + "a.ts(3,12): error TS2339: No title.\r\n" + stamp + "ERROR in a.ts\r\n"},
		{name: "one line", unit: "x"},
	} {
		log := stamp + "panic: the cause\n" + strings.Repeat(shape.unit, logSize/len(shape.unit))
		job := fakegithub.Job{Workflow: "CI", Name: shape.name, Conclusion: "FAILURE", Log: fakegithub.LogOf(log)}
		b.GitHub.AddJob("acme/widgets", 7, job)

		var printed strings.Builder
		start := time.Now()
		peak, err := peakMB(b.Command(b.safegh, "pr", "failures", "7", "--check", shape.name), &printed)
		if err != nil {
			return err
		}
		if text := printed.String(); !strings.Contains(text, "the cause") || strings.Contains(text, "could not read") {
			return fmt.Errorf("the log was not read whole:\n%s", text)
		}
		b.row(shape.name, against("%.1f MB", peak, maxLogMB), time.Since(start).Round(100*time.Millisecond), printed.Len())
	}
	return nil
}
