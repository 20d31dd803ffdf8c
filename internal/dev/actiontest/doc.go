// Package actiontest runs the steps of the actions in .github/actions as a runner would, and the
// manual's dev container recipe, against the fake GitHub. No real runner or container is involved.
package actiontest
