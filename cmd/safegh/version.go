package main

import (
	"github.com/spf13/cobra"

	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/program"
)

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Name this build, and the gh that it runs",
		Long: `Name this build of safegh, and the version and path of the gh that it runs. If gh
is missing or older than ` + program.OldestGh + `, the second line says so, and the exit code is still 0.

"safegh --version" prints what "gh --version" does, since scripts parse that.`,
		Args: usage(cobra.NoArgs),
		Run: func(cmd *cobra.Command, _ []string) {
			stdout.Println("safegh version", program.Build())
			gh, err := program.DescribeGh(cmd.Context())
			if err != nil {
				gh = err.Error()
			}
			stdout.Println(printable.Line(gh))
		},
	}
}
