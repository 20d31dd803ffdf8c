package gate

import "slices"

// ForInverses returns the checks on a write that safegh has built to take another back. Its IDs are GitHub's own,
// and its text has stood there before, so only a credential in it is a fault. A door's own checks come first.
func ForInverses(own ...Check) []Check {
	credentials := func(c *Case) []Finding { return findTextFault(c, credentialFaults) }
	return slices.Concat([]Check{{Rule: badRequest}}, own, []Check{{Rule: credentials}}, onTargets())
}
