package review

import (
	"fmt"
	"testing"
)

// Each check is a required job of a workflow of its own, and is followed by another job.
func BenchmarkListChecks(b *testing.B) {
	for _, count := range []int{400, 4000} {
		runs, suites, required := make([]checkNode, count), make([]suite, count), make([]requirement, count)
		for i := range count {
			name := fmt.Sprint("check ", i)
			suites[i].WorkflowRun.DatabaseID, suites[i].WorkflowRun.Workflow.Name = int64(i+1), name
			runs[i] = checkNode{Type: "CheckRun", Name: name, CheckSuite: suites[i], progress: progress{Status: "COMPLETED"}}
			required[i].Context = name
		}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				checks := listChecks(runs, suites)
				if unreported := markRequired(checks, required); len(checks) != 2*count || len(unreported) > 0 {
					b.Fatalf("%d checks, and %d unreported", len(checks), len(unreported))
				}
			}
		})
	}
}
