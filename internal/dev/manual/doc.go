// Package manual tests the README and the pages under docs/: it runs their examples and follows their links.
package manual
