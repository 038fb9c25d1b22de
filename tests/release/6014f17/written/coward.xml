<!-- A rule file for breaker. Name it in the setting rules=examples/coward.xml -->
<rules version="1">
  <symbols>afraid</symbols>
  <chunk name="tactics">
    <rule><if>enemy</if><if>health below 90</if><then>afraid</then></rule>
    <rule><then>not afraid</then></rule>
  </chunk>
  <chunk name="movement">
    <rule><if>collision</if><if>enemy</if><then>move_avoid</then></rule>
    <rule><if>afraid</if><then>move_flee</then><then>jump</then></rule>
    <rule><if>enemy</if><then>move_side</then></rule>
    <rule><then>move_forward</then></rule>
  </chunk>
  <chunk name="view">
    <rule><if>enemy</if><then>look_enemy</then><then>fire</then></rule>
    <rule><if>health_item</if><if>not health_full</if><then>look_health</then></rule>
    <rule><if>stuck</if><then>look_behind</then></rule>
    <rule><if>obstacle_front</if><then>look_left</then></rule>
    <rule><then>look_around</then></rule>
  </chunk>
</rules>
