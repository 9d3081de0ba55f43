"""The library as a program gets it: `App` with the tools that are built on it, and the `Session` that holds apps."""
