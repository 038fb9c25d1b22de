<?xml version="1.0" encoding="UTF-8"?>
<!-- In each chunk, the first rule whose conditions all hold fires. -->
<rules version="1">
  <symbols>retreat pursue dodge</symbols>

  <chunk name="tactics">
    <rule>
      <if>enemy</if><if>health_low</if><if>enemy_health above 40</if>
      <then>retreat</then><then>not pursue</then><then>not dodge</then>
    </rule>
    <rule>
      <if>enemy</if><if>distance below 150</if>
      <then>retreat</then><then>not pursue</then><then>not dodge</then>
    </rule>
    <rule>
      <if>enemy</if><if>not distance_close</if>
      <then>pursue</then><then>not retreat</then><then>not dodge</then>
    </rule>
    <rule><if>enemy</if><then>dodge</then><then>not retreat</then><then>not pursue</then></rule>
    <rule><if>true</if><then>not retreat</then><then>not pursue</then><then>not dodge</then></rule>
  </chunk>

  <chunk name="movement">
    <rule><if>stuck</if><then>move_side</then><then>jump</then></rule>
    <rule><if>collision</if><if>enemy</if><then>move_avoid</then></rule>
    <rule><if>retreat</if><then>move_flee</then></rule>
    <rule><if>pursue</if><then>move_seek</then></rule>
    <rule><if>dodge</if><then>move_side</then></rule>
    <rule><if>true</if><then>move_forward</then></rule>
  </chunk>

  <!-- Of the weapons named, the last that has ammunition is taken. -->
  <chunk name="weapon">
    <rule>
      <if>enemy</if><if>distance_far</if>
      <then>use_rocketlauncher</then><then>use_chaingun</then><then>use_railgun</then>
    </rule>
    <rule>
      <if>enemy</if><if>distance below 150</if>
      <then>use_gauntlet</then><then>use_chaingun</then><then>use_railgun</then><then>use_hyperblaster</then>
      <then>use_shotgun</then><then>use_lightning</then>
    </rule>
    <rule>
      <if>enemy</if><if>distance_close</if>
      <then>use_chaingun</then><then>use_railgun</then><then>use_shotgun</then><then>use_hyperblaster</then>
      <then>use_rocketlauncher</then><then>use_lightning</then>
    </rule>
    <rule>
      <if>enemy</if>
      <then>use_chaingun</then><then>use_hyperblaster</then><then>use_rocketlauncher</then><then>use_railgun</then>
      <then>use_lightning</then>
    </rule>
    <rule>
      <if>true</if>
      <then>use_chaingun</then><then>use_shotgun</then><then>use_railgun</then><then>use_hyperblaster</then>
      <then>use_rocketlauncher</then><then>use_lightning</then>
    </rule>
  </chunk>

  <!-- An item counts only if the way to it is clear, so the item rules may come before the obstacle rules. -->
  <chunk name="view">
    <rule><if>enemy</if><then>look_enemy</then><then>fire</then></rule>
    <rule><if>stuck</if><then>look_behind</then></rule>
    <rule><if>threat</if><then>look_threat</then></rule>
    <rule><if>in_air</if><then>look_ahead</then></rule>
    <rule><if>powerup_item</if><then>look_powerup</then></rule>
    <rule><if>weapon_item</if><then>look_weapon</then></rule>
    <rule><if>not health_full</if><if>health_item</if><then>look_health</then></rule>
    <rule><if>not armor_full</if><if>armor_item</if><then>look_armor</then></rule>
    <rule><if>ammo_item</if><then>look_ammo</then></rule>
    <rule><if>obstacle_front</if><if>obstacle_left</if><if>obstacle_right</if><then>look_behind</then></rule>
    <rule><if>obstacle_front</if><if>obstacle_left</if><then>look_right</then></rule>
    <rule><if>obstacle_front</if><then>look_left</then></rule>
    <rule><if>true</if><then>look_around</then></rule>
  </chunk>
</rules>
