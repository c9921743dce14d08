# @package _global_
# The immune algorithm with one mutation rate for every bit.
defaults:
  - override /selector: immune

selector:
  mutation: plain
