package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/safegh/safegh/hook"
)

func addManagedFlags(cmd *cobra.Command, opts *hook.InstallOptions) {
	cmd.Long += `

With --managed, change only the hook's entries in the administrator's settings, which
hold for every user, of all agents that have such settings. That takes root, unless
--root names a folder to stage the files in. If safegh itself is in that folder, the
entries name it by the path that it will have.`
	cmd.Flags().BoolVar(&opts.Managed, "managed", false, "Change the administrator's settings instead of your own")
	cmd.Flags().StringVar(&opts.Root, "root", "", "With --managed, take this `folder` for /")
}

func checkManagedFlags(cmd *cobra.Command, opts hook.InstallOptions) error {
	hasRoot := cmd.Flags().Changed("root")
	switch {
	case hasRoot && !opts.Managed:
		return errors.New("--root goes only with --managed")
	case hasRoot && opts.Root == "":
		return errors.New("--root needs a folder")
	case !opts.Managed:
		return nil
	}
	for _, name := range []string{"project", "allow", "contain", "preset"} {
		if cmd.Flags().Changed(name) {
			return fmt.Errorf("--%s does not go with --managed, which only registers the hook for every user", name)
		}
	}
	return nil
}
