!Link = !gc.record<Link {next: !gc.ref<!gc.record<Link>>, value: i64}>

func.func @push(%list: !gc.ref<!Link>, %value: i64) -> !gc.ref<!Link>
    attributes {garbageCollector = "tenure"} {
  %link = gc.new !Link
  %next_field = gc.field %link[next] : !gc.ref<!Link>
  %value_field = gc.field %link[value] : !gc.ref<!Link>
  gc.store %list to %next_field : !gc.ref<!gc.ref<!Link>>
  gc.store %value to %value_field : !gc.ref<i64>
  return %link : !gc.ref<!Link>
}
