// Command empty is the floor for a Go program's run time.
package main

func main() {}
