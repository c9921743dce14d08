# @package _global_
defaults:
  - override /selector: immune

selector:
  kernel: poly
